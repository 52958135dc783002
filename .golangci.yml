version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, unconvert, unparam]
  settings:
    misspell:
      locale: ""
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
