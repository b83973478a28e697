version: "2"

run:
  build-tags: [man]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    misspell:
      mode: restricted
    errorlint:
      errorf: false
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point one way; docs/architecture.md has the picture. Tests may
    # reach across to check one package against another.
    depguard:
      rules:
        leaves:
          files:
            - "**/pkg/{sniff,names,fence,walk,redact,extract,picture,plan}/**"
            - "**/internal/{bytesize,charset,excerpt,exif,fair,filekind,filelock,ignore,ocr,oneline,paths,query,recording,scan,scratch,share,table,tokens,typed}/**"
            - "!$test"
          list-mode: lax
          allow:
            - conch.example/conch.git/pkg/extract/internal/
            - conch.example/conch.git/pkg/fence$
            - conch.example/conch.git/pkg/plan$
          # The other internal packages are leaves, which any may import.
          deny: &upper
            - pkg: conch.example/conch.git/pkg/
              desc: this package may not import that one; see docs/architecture.md
            - pkg: conch.example/conch.git/internal/reading
              desc: it imports the leaves
            - pkg: conch.example/conch.git/internal/tools
              desc: tools and toolserver import the engines
            - pkg: conch.example/conch.git/internal/enginetest
              desc: it is only for tests
        reading:
          files:
            - "**/internal/reading/**"
            - "!$test"
          list-mode: lax
          allow:
            - conch.example/conch.git/pkg/extract
            - conch.example/conch.git/pkg/names
            - conch.example/conch.git/pkg/picture
            - conch.example/conch.git/pkg/redact
            - conch.example/conch.git/pkg/sniff
            - conch.example/conch.git/pkg/walk
          deny: *upper
        prompt:
          files:
            - "**/pkg/prompt/**"
            - "!$test"
          list-mode: lax
          allow:
            - conch.example/conch.git/internal/reading$
            - conch.example/conch.git/pkg/fence
            - conch.example/conch.git/pkg/names
            - conch.example/conch.git/pkg/picture
            - conch.example/conch.git/pkg/plan
            - conch.example/conch.git/pkg/redact
            - conch.example/conch.git/pkg/sniff
            - conch.example/conch.git/pkg/walk
          deny: *upper
        store:
          files:
            - "**/pkg/store/**"
            - "**/internal/{home,drafts}/**"
            - "!$test"
          list-mode: lax
          allow:
            - conch.example/conch.git/pkg/names
            - conch.example/conch.git/pkg/sniff
          deny: *upper
        engines:
          files:
            - "**/pkg/engines/**"
            - "**/internal/toolserver/**"
            - "!$test"
          list-mode: lax
          allow:
            - conch.example/conch.git/internal/toolserver$
            - conch.example/conch.git/pkg/engines
            - conch.example/conch.git/pkg/plan
          deny: *upper
        tools:
          files:
            - "**/internal/tools/**"
            - "!$test"
          list-mode: lax
          allow:
            - conch.example/conch.git/internal/reading$
            - conch.example/conch.git/internal/toolserver$
            - conch.example/conch.git/pkg/engines
            - conch.example/conch.git/pkg/extract
            - conch.example/conch.git/pkg/fence
            - conch.example/conch.git/pkg/picture
            - conch.example/conch.git/pkg/plan
            - conch.example/conch.git/pkg/prompt
            - conch.example/conch.git/pkg/redact
            - conch.example/conch.git/pkg/sniff
            - conch.example/conch.git/pkg/walk
          deny: *upper
        chat:
          files:
            - "**/pkg/chat/**"
            - "!$test"
          list-mode: lax
          allow:
            - conch.example/conch.git/internal/reading$
            - conch.example/conch.git/pkg/engines
            - conch.example/conch.git/pkg/fence
            - conch.example/conch.git/pkg/picture
            - conch.example/conch.git/pkg/plan
            - conch.example/conch.git/pkg/prompt
            - conch.example/conch.git/pkg/redact
            - conch.example/conch.git/pkg/sniff
            - conch.example/conch.git/pkg/store
            - conch.example/conch.git/internal/tools$
            - conch.example/conch.git/pkg/walk
          deny: *upper
        server:
          files:
            - "**/pkg/server/**"
            - "!$test"
          list-mode: lax
          allow:
            - conch.example/conch.git/internal/reading$
            - conch.example/conch.git/pkg/chat
            - conch.example/conch.git/pkg/engines$
            - conch.example/conch.git/pkg/picture
            - conch.example/conch.git/pkg/prompt
            - conch.example/conch.git/pkg/redact
            - conch.example/conch.git/pkg/server/
            - conch.example/conch.git/pkg/sniff
            - conch.example/conch.git/pkg/store
          deny: *upper
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
