version: "2"

run:
  build-tags: [browser, tools, hosts, backlogs, pgvector, faults]

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - errchkjson
    - errorlint
    - exhaustive
    - forbidigo
    - gocognit
    - gocritic
    - gochecknoinits
    - gosec
    - intrange
    - lll
    - misspell
    - modernize
    - nilerr
    - nilnil
    - noctx
    - nolintlint
    - revive
    - testifylint
    - thelper
    - unconvert
    - unparam
    - usestdlibvars

  settings:
    # Imports run one way: cmd → handlers → web → domain → db → migrations.
    depguard:
      rules:
        migrations:
          files: ["${base-path}/migrations/**", "${base-path}/assets/**"]
          deny:
            - { pkg: github.com/sinaris/sinaris, desc: "embedded files import nothing of ours" }
        db:
          files: ["${base-path}/db/**"]
          deny:
            - { pkg: github.com/sinaris/sinaris/domain, desc: "db is below domain" }
            - { pkg: github.com/sinaris/sinaris/web, desc: "db is below web" }
            - { pkg: github.com/sinaris/sinaris/handlers, desc: "db is below handlers" }
            - { pkg: github.com/sinaris/sinaris/cmd, desc: "db is below cmd" }
        domain:
          files: ["${base-path}/domain/**"]
          deny:
            - { pkg: github.com/sinaris/sinaris/web, desc: "domain is below web" }
            - { pkg: github.com/sinaris/sinaris/handlers, desc: "domain is below handlers" }
            - { pkg: github.com/sinaris/sinaris/cmd, desc: "domain is below cmd" }
        services:
          files: ["${base-path}/domain/**", "!${base-path}/domain/webhook/**"] # Webhooks are HTTP that the Hub sends.
          deny:
            - { pkg: net/http, desc: "services know nothing of HTTP" }
        web:
          files: ["${base-path}/web/**"]
          deny:
            - { pkg: github.com/sinaris/sinaris/handlers, desc: "web is below handlers" }
            - { pkg: github.com/sinaris/sinaris/cmd, desc: "web is below cmd" }
        handlers:
          files: ["${base-path}/handlers/**"]
          deny:
            - { pkg: github.com/sinaris/sinaris/cmd, desc: "handlers is below cmd" }
        queries:
          files: ["${base-path}/cmd/**", "${base-path}/handlers/**", "${base-path}/web/**"]
          deny:
            - { pkg: github.com/sinaris/sinaris/db/query, desc: "only services run queries" }
        # Under cmd/internal: the ways in, then the workflows, then what touches the machine and the Hub.
        workflows:
          files:
            - "${base-path}/cmd/internal/**"
            - "!${base-path}/cmd/internal/cli/**"
            - "!${base-path}/cmd/internal/reference/**"
            - "!$test"
          deny:
            - { pkg: github.com/spf13, desc: "only cli has flags" }
            - { pkg: github.com/sinaris/sinaris/cmd/internal/cli/, desc: "cli is above the workflows" }
            - { pkg: github.com/sinaris/sinaris/cmd/internal/terminal, desc: "only cli prints; use a work.Frontend" }
        commands:
          files: ["${base-path}/cmd/internal/cli/**"]
          deny:
            - { pkg: github.com/sinaris/sinaris/cmd/internal/repo, desc: "git belongs in a workflow" }
            - { pkg: github.com/sinaris/sinaris/cmd/internal/checks, desc: "checks belong in a workflow" }
        processes:
          files: ["${base-path}/**", "!${base-path}/cmd/internal/process/**", "!${base-path}/db/**", "!${base-path}/docs/**", "!$test"]
          deny:
            - { pkg: os/exec, desc: "cmd/internal/process starts every child" }
            - { pkg: os/signal, desc: "use process.Interruptible" }
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: '^(syscall|unix)\.(Kill|SysProcAttr|ForkExec|Exec)$|^os\.(StartProcess|FindProcess)$'
          msg: cmd/internal/process starts and ends every child
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 25
    gosec:
      excludes:
        - G204 # Running programs is the CLI's job.
        - G304 # So is reading the files that its user names.
    lll:
      line-length: 160
    misspell:
      locale: UK
      mode: restricted
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      checks: [all]
      dot-import-whitelist: [github.com/sinaris/sinaris/domain/domaintest]

  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      - { path: '_test\.go|^cmd/internal/process/|^db/(postgres|dbtest)/', linters: [forbidigo] }
      - { path: _test\.go, linters: [revive], text: dot-imports }
      - { path: _test\.go, linters: [gosec], text: "G(115|301|306|404|602|702|703)" } # Fixtures, and seeded randomness.

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/sinaris/sinaris]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
