// Package tikz draws a trace for LaTeX. Its file compiles as it is, with
// pdflatex, and can be \input into a document that loads TikZ.
package tikz

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strconv"

	"mcheck/traces"
	"mcheck/traces/internal/picture"
	"mcheck/traces/story"
)

// LaTeX sets \@nodocument to \relax at \begin{document}, which tells the file
// whether it is being \input. Then, on upright paper, \mcheckoffer picks the first of the
// layouts that shrinks least, given the number, width and height of each.
const opening = `% Compile this file with pdflatex, or \input it into a document that has \usepackage{tikz}.
% A character that LaTeX's own fonts lack prints as its code. If your document has a font
% for it, say \newcommand\mcheckchar[2]{#2} first.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \begingroup
  \def\mcheckend{\endgroup}%
  \def\mcheckbest{0}%
  \def\mcheckoffer#1#2#3{%
    \count255=\numexpr1000*\linewidth/\dimexpr#2pt\relax\relax
    \edef\mchecktall{\the\numexpr1000*\dimexpr\textheight-2\baselineskip\relax/\dimexpr#3pt\relax\relax}%
    \ifnum\count255>\mchecktall\relax \count255=\mchecktall\relax\fi
    \ifnum\count255>1000 \count255=1000 \fi
    \ifdim\paperwidth>\paperheight \count255=0 \fi
    \ifnum\count255>\mcheckbest\relax \edef\mcheckbest{\the\count255}\def\mchecklayout{#1}\fi}%
  \def\mcheckpage{%
    \ifdim\wd0>\linewidth \sbox0{\resizebox{\linewidth}{!}{\box0}}\fi
    \dimen0=\dimexpr\textheight-2\baselineskip\relax
    \ifdim\ht0>\dimen0 \edef\mcheckheight{\the\dimen0}\sbox0{\resizebox{!}{\mcheckheight}{\box0}}\fi
    \ifvmode\noindent\fi\box0\relax}%
\else
  \documentclass{article}
  \usepackage{tikz}
  \hoffset=-1in \voffset=-1in
  \def\mcheckend{\end{document}}
  \def\mcheckoffer#1#2#3{}
  \def\mcheckpage{%
    \ifdefined\pagewidth \pagewidth=\wd0 \pageheight=\ht0 \else \pdfpagewidth=\wd0 \pdfpageheight=\ht0 \fi
    \shipout\box0\relax}
  \begin{document}
\fi
\def\mchecklayout{0}%
\providecommand\mcheckchar[2]{[U+#1]}%
\providecommand\mcheckascii[1]{{\usefont{OT1}{cmtt}{m}{n}\char#1}}%
\providecommand\mcheckcyrillic[1]{{\font\mcheckfont=wncyss10 at 1em \mcheckfont\char#1}}%
`

// Write writes a valid trace as one picture or, if it is long, as one for each page.
// The file has layouts of several widths, of which LaTeX draws one.
func Write(w io.Writer, t *traces.Trace) error {
	layouts := picture.ForFrames(story.Of(t), picture.Options{Advance: advance},
		picture.Slide, picture.Report, picture.A4Article, picture.LetterArticle)
	d := drawing{out: bufio.NewWriter(w)}
	d.put(opening)
	for _, c := range picture.Palette {
		d.put(`\definecolor{mcheck`, string(c.Color), "}{HTML}{", c.Hex, "}%\n")
	}
	pages := make([][]page, len(layouts))
	for n, p := range layouts {
		pages[n], d.scale = paginate(p), min(1, widest/p.Width)
		tallest := 0.0
		for _, page := range pages[n] {
			tallest = max(tallest, page.bottom-page.top)
		}
		d.put(`\mcheckoffer{`, strconv.Itoa(n), "}{", d.length(p.Width), "}{", d.length(tallest), "}%\n")
	}
	for n, p := range layouts {
		d.scale = min(1, widest/p.Width)
		d.put(`\ifnum\mchecklayout=`, strconv.Itoa(n), "\\relax\n")
		for i, page := range pages[n] {
			if i > 0 {
				d.put("\\par\n")
			}
			d.page(p.Width, page)
		}
		d.put("\\fi\n")
	}
	d.put("\\mcheckend\n")
	return d.out.Flush()
}

// widest is the width past which a picture is shrunk, since TeX has a largest length.
const widest = 12000

type drawing struct {
	out   *bufio.Writer // whose Flush reports any error
	scale float64
	top   float64
}

func (d drawing) put(texts ...string) {
	for _, text := range texts {
		_, _ = d.out.WriteString(text)
	}
}

// length converts pixels to points.
func (d drawing) length(pixels float64) string { return decimal(pixels * 0.75 * d.scale) }

func decimal(x float64) string {
	hundredths, sign := int(math.Round(x*100)), ""
	if hundredths < 0 {
		hundredths, sign = -hundredths, "-"
	}
	if hundredths%100 == 0 {
		return sign + strconv.Itoa(hundredths/100)
	}
	return sign + strconv.Itoa(hundredths/100) + "." + strconv.Itoa(100 + hundredths%100)[1:]
}

func (d drawing) point(p picture.Point) {
	d.put("(", d.length(p.X), ",", d.length(p.Y-d.top), ")")
}

func (d drawing) page(width float64, p page) {
	d.top = p.top
	d.put(`\setbox0=\hbox{\normalfont\sffamily\begin{tikzpicture}[x=1pt,y=-1pt,line join=round,inner sep=0pt,outer sep=0pt]`, "\n")
	d.put(`\useasboundingbox (0,0) rectangle `)
	d.point(picture.Point{X: width, Y: p.bottom})
	d.put(";\n")
	for i := range p.shapes {
		if s := &p.shapes[i]; s.Form == picture.Text {
			d.text(s, &p.shapes[max(0, i-1)])
		} else {
			d.shape(s)
		}
	}
	d.put("\\end{tikzpicture}}\\mcheckpage\n")
}

func (d drawing) shape(s *picture.Shape) {
	d.put(`\path[`)
	if s.Fill != "" {
		d.put("fill=mcheck", string(s.Fill), ",")
	}
	if s.Stroke != "" {
		d.put("draw=mcheck", string(s.Stroke), ",line width=", d.length(s.Weight), "pt,")
	}
	if s.Dash > 0 {
		d.put("dash pattern=on ", d.length(s.Dash), "pt off ", d.length(s.Gap), "pt,")
	}
	joint := "--"
	if s.Form == picture.Box {
		joint = " rectangle "
		if s.Radius > 0 {
			d.put("rounded corners=", d.length(s.Radius), "pt")
		}
	}
	d.put("] ")
	for i, p := range s.Points {
		if i > 0 {
			d.put(joint)
		}
		d.point(p)
	}
	switch s.Form {
	case picture.Polygon:
		d.put("--cycle")
	case picture.Circle:
		d.put(" circle[radius=", d.length(s.Radius), "pt]")
	default:
	}
	d.put(";\n")
}

// text sets a text that follows another against that one's true end, since LaTeX's font is not the one measured.
func (d drawing) text(s, before *picture.Shape) {
	d.put(`\node[text=mcheck`, string(s.Fill), ",anchor=", [...]string{"mid west", "mid", "mid east"}[s.Anchor])
	if s.Stroke != "" {
		d.put(",fill=mcheck", string(s.Stroke), ",inner xsep=1.5pt,inner ysep=1pt")
	}
	if s.Angle != 0 {
		d.put(",rotate=", decimal(-s.Angle))
	}
	if d.scale < 1 {
		d.put(fmt.Sprintf(",scale=%.4f", d.scale))
	}
	size := strconv.Itoa(int(s.Size * 0.75))
	d.put(`,font=\fontsize{`, size, "}{", size, `}\selectfont`)
	if s.Bold {
		d.put(`\bfseries`)
	}
	d.put("] (mcheck) at ")
	if s.Follows {
		gap := s.Points[0].X - before.Points[0].X - before.Width
		if s.Stroke != "" || before.Stroke != "" {
			gap = max(0, gap-4) // the backing has room of its own
		}
		d.put("([xshift=", d.length(gap), "pt]mcheck.mid east)")
	} else {
		d.point(picture.Point{X: s.Points[0].X, Y: s.Points[0].Y + 0.1*s.Size})
	}
	d.put(" {", escape(s.Text), "};\n")
}
