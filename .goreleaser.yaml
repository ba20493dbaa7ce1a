# goreleaser release --snapshot --clean    writes the archives to dist/
version: 2
project_name: stepback

before:
  hooks:
    - .ci/completions .completions

builds:
  - main: ./cmd/stepback
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - docs
      - src: .completions/*
        dst: completions

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
