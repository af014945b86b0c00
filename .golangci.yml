version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nilerr, revive, unconvert]
  settings:
    misspell:
      locale: UK
      mode: restricted
      ignore-rules: [mosquitto, center, color, unauthorized, authorization]
    depguard:
      rules:
        bench:
          files: ["!**/sim/**", "!**/cmd/**", "!$test"]
          deny:
            - pkg: github.com/robothand/robothand/sim
              desc: only cmd and tests may import the virtual bench
        opencv:
          files: ["!**/vision/**", "!**/sim/**", "!$test"]
          deny:
            - pkg: gocv.io/x/gocv
              desc: vision is the only product code that touches OpenCV
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
run:
  allow-serial-runners: true
