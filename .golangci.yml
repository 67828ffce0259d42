version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - unconvert
    - unparam
    - usestdlibvars
  exclusions:
    presets:
      - std-error-handling
    rules:
      # The workloads are timed as users wrote them.
      - path: bench/workloads/
        linters: [staticcheck]
      # The linter does not see that these implement the generic interface form.
      - path: reduce/symmetry/(canonical|numbered)\.go
        text: (sketch|rename|compare) is unused
        linters: [unused]
formatters:
  enable:
    - gofmt
