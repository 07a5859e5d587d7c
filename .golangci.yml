version: "2"

run:
  timeout: 20m
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits # start-up time counts
    - gocritic
    - intrange
    - nilerr
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: '^(backlog\.Client\.Sender|record\.NewWriter)$', msg: only package commit writes to Backlog }
        - { pattern: '^(proposal\.Store\.Allow|approval\.GrantFor)$', msg: only the user approves a change }
    nolintlint:
      require-explanation: true
      require-specific: true
      allow-unused: true # a line may need it under one build tag only
    staticcheck:
      # Errors are sentences for users and models, and often start with "Backlog".
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: context-keys-type
        - name: dot-imports
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration

    # Imports run one way: app -> mcp -> backlog, settings.
    depguard:
      rules:
        mcp:
          files: ["${base-path}/mcp/**"]
          deny:
            - { pkg: backlog-mcp/app, desc: mcp knows nothing of the window or the command line }
        below-the-pipeline:
          files: ["${base-path}/mcp/{tool,space,result,refusal}/**", "!$test"]
          deny:
            - { pkg: backlog-mcp/mcp/pipeline, desc: the pipeline imports these packages }
            - { pkg: backlog-mcp/mcp/host, desc: the host imports these packages }
        change-is-data:
          files: ["${base-path}/mcp/{change,proposal,tool,catalog/*,catalog/internal/*,script,script/*}/*.go", "!${base-path}/mcp/catalog/catalogtest/**", "!$test"]
          deny:
            - { pkg: backlog-mcp/mcp/commit, desc: tools and scripts only plan changes }
        commit:
          files: ["${base-path}/mcp/{change,proposal,approval,commit}/**", "!$test"]
          deny:
            - { pkg: backlog-mcp/mcp/tool, desc: a stored change is made without the tool that planned it }
            - { pkg: backlog-mcp/mcp/pipeline, desc: the pipeline imports these packages }
        catalog-users:
          files: ["${base-path}/mcp/{pipeline,script}/**", "!$test"]
          deny:
            - { pkg: backlog-mcp/mcp/catalog, desc: the host hands over the built-in tools }
        resources:
          files: ["${base-path}/mcp/catalog/{issue,page,pullrequest,project,inbox,file,find,internal}/**", "!$test"]
          list-mode: lax
          allow: [backlog-mcp/mcp/catalog/internal]
          deny:
            - { pkg: backlog-mcp/mcp/catalog, desc: resource packages share code only through catalog/internal }
            - { pkg: backlog-mcp/mcp/pipeline, desc: a tool sees only its tool.Call }
            - { pkg: backlog-mcp/mcp/host, desc: a tool sees only its tool.Call }
        keychain:
          files: ["!${base-path}/settings/keychain/**", "!${base-path}/e2e/**", "!$test"]
          deny:
            - { pkg: github.com/zalando/go-keyring, desc: only settings/keychain touches the keychain }
        goroutines:
          files: ["!${base-path}/internal/safe/**", "!$test"]
          deny:
            - { pkg: golang.org/x/sync/errgroup, desc: "use safe.Group, in which a panic is an error" }
        foundations:
          files: ["${base-path}/backlog/**", "${base-path}/settings/**"]
          deny:
            - { pkg: backlog-mcp/app, desc: backlog and settings know nothing of the window }
            - { pkg: backlog-mcp/mcp, desc: backlog and settings know nothing of MCP }
        settings:
          files: ["${base-path}/settings/**"]
          deny:
            - { pkg: backlog-mcp/backlog, desc: settings stands alone }
        demo:
          files: ["${base-path}/backlog/demo/*.go", "!$test"]
          deny:
            - { pkg: backlog-mcp/, desc: the demo space must not bend to our own client }
        fyne:
          files:
            - "!${base-path}/app/**"
          deny:
            - { pkg: fyne.io, desc: only the window imports Fyne }
        fyne-free-app:
          files: ["${base-path}/app/{cli,clients,autostart,doctor,state,words,link,place,notify,clipboard,feed}/**"]
          deny:
            - { pkg: fyne.io, desc: the headless build includes this package }
        mcp-go:
          files: ["!${base-path}/mcp/*.go", "!${base-path}/e2e/**", "!${base-path}/bench/**", "!$test"]
          deny:
            - { pkg: github.com/mark3labs/mcp-go, desc: only package mcp speaks the protocol }
        sqlite:
          files: ["!${base-path}/backlog/index/**", "!${base-path}/bench/**"]
          deny:
            - { pkg: github.com/ncruces/go-sqlite3, desc: only the index opens SQLite }
        goja:
          files: ["!${base-path}/mcp/script/**", "!${base-path}/backlog/proxy/pac/**"]
          deny:
            - { pkg: github.com/dop251/goja, desc: only custom tools and PAC scripts are JavaScript }

  exclusions:
    rules:
      - linters: [forbidigo]
        path: mcp/commit/|_test\.go$
        text: only package commit
      - linters: [forbidigo]
        path: (^|/)app/|approvaltest/|_test\.go$
        text: only the user
      - linters: [errcheck]
        source: ^\s*defer .*\.Close\(\)$
      # A file watcher's error only wakes its loop, which then reads everything again.
      - linters: [errcheck]
        source: 'case <-.*watcher\.Errors:'
      # Tests of pasted input have stray spaces on purpose.
      - linters: [gocritic]
        path: _test\.go$
        text: ^mapKey
