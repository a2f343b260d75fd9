version: "2"

linters:
  default: none
  enable:
    - errcheck
    - gochecksumtype
    - govet
    - staticcheck
    - unused
  settings:
    gochecksumtype:
      default-signifies-exhaustive: true

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
