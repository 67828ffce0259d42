package tikz

import (
	"slices"
	"sort"

	"mcheck/traces/internal/picture"
)

const (
	// trim is what a page keeps for all that is not rows: the title, the verdict, the legend and the caption.
	trim = 160
	// mostPassing is the most lines drawn that neither start nor end on a page.
	mostPassing = 200
	// overhang is the room left under a break for marks that straddle it.
	overhang = 12
)

// page is a stretch of a picture.
type page struct {
	top, bottom float64
	shapes      []picture.Shape
	passing     int
}

// paginate splits a picture between rows, and repeats its heads on each page.
func paginate(p *picture.Picture) []page {
	breaks, from := []float64{0}, p.Rows[0]
	headroom := p.Rows[0] - p.HeadsTop + 10
	pageHeight := p.PageHeight - trim - max(0, headroom-44)
	long := p.Height > p.PageHeight && len(p.Rows)-2 > picture.MostFitted
	for _, y := range p.Rows[:len(p.Rows)-1] {
		if long && y-from >= pageHeight && p.Rows[len(p.Rows)-1]-y > pageHeight/8 {
			breaks, from = append(breaks, y), y
		}
	}
	pages := make([]page, len(breaks))
	breaks = append(breaks, p.Height)
	for i := range pages {
		pages[i].top, pages[i].bottom = breaks[i], min(breaks[i+1]+overhang, p.Height)
		if i == 0 {
			continue
		}
		pages[i].top -= headroom
		for _, head := range p.Heads {
			head.Points = []picture.Point{{X: head.Points[0].X, Y: breaks[i] + head.Points[0].Y - p.Rows[0] - 4}}
			pages[i].shapes = append(pages[i].shapes, head)
		}
	}
	pageAt := func(y float64) int { return min(max(0, sort.SearchFloat64s(breaks, y)-1), len(pages)-1) }
	for _, s := range p.Shapes {
		top, bottom := s.Points[0].Y, s.Points[0].Y
		if s.Form == picture.Line || s.Form == picture.Box {
			for _, point := range s.Points {
				top, bottom = min(top, point.Y), max(bottom, point.Y)
			}
		}
		first, last := pageAt(top), pageAt(bottom)
		for i := first; i <= last; i++ {
			if first == last {
				pages[i].shapes = append(pages[i].shapes, s)
			} else if i == first || i == last || pages[i].admitPassing() {
				pages[i].shapes = append(pages[i].shapes, clip(s, breaks[i], breaks[i+1])...)
			}
		}
	}
	return pages
}

func (p *page) admitPassing() bool {
	p.passing++
	return p.passing <= mostPassing
}

// clip returns the pieces of a line or a box that lie between two heights.
func clip(s picture.Shape, top, bottom float64) []picture.Shape {
	var pieces []picture.Shape
	for n := 1; n < len(s.Points); n++ {
		a, b := s.Points[n-1], s.Points[n]
		if max(a.Y, b.Y) <= top || min(a.Y, b.Y) > bottom || (min(a.Y, b.Y) == bottom && a.Y != b.Y) {
			continue
		}
		piece := s
		piece.Points = slices.Clone(s.Points[n-1 : n+1])
		for i, end := range piece.Points {
			if y := min(max(end.Y, top), bottom); s.Form == picture.Box {
				piece.Points[i].Y = y
			} else if y != end.Y {
				piece.Points[i] = picture.AtHeight(a, b, y)
			}
		}
		pieces = append(pieces, piece)
	}
	return pieces
}
