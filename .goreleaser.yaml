version: 2
project_name: conch

before:
  hooks: [packaging/extras]

builds:
  - main: ./cmd/conch
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{.Version}}"]
    mod_timestamp: "{{.CommitTimestamp}}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - README.md
      - CHANGELOG.md
      - docs/*
      - {src: build/completions/*, dst: completions}
      - {src: build/man/*, dst: man}
      - {src: build/licenses/**/*, dst: licenses}

nfpms:
  - formats: [deb]
    maintainer: The Conch maintainers
    section: utils
    description: Gets files, pictures and long pastes to any language model
    suggests: [libvips-tools]
    contents:
      - {src: build/completions/conch.bash, dst: /usr/share/bash-completion/completions/conch}
      - {src: build/completions/conch.zsh, dst: /usr/share/zsh/vendor-completions/_conch}
      - {src: build/completions/conch.fish, dst: /usr/share/fish/vendor_completions.d/conch.fish}
      - {src: build/man/*, dst: /usr/share/man/man1/}
      - {src: build/licenses, dst: /usr/share/doc/conch/licenses, type: tree}
      - {src: docs, dst: /usr/share/doc/conch/docs, type: tree}
      - {src: README.md, dst: /usr/share/doc/conch/README.md}

# The project has no hosted address to publish to.
release:
  disable: true
changelog:
  disable: true
