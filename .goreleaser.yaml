version: 2
project_name: sinaris
dist: .cache/dist

before:
  hooks:
    - .ci/licences .cache/THIRD_PARTY_LICENSES

builds:
  - main: ./cmd/sinaris
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    # A snapshot keeps the version that is in the source.
    ldflags: ["-s -w {{ if not .IsSnapshot }}-X github.com/sinaris/sinaris/cmd/internal/version.Public={{ .Version }}{{ end }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs
      - src: .cache/THIRD_PARTY_LICENSES
        strip_parent: true

nfpms:
  - formats: [deb]
    description: Track, resume and prove the work of coding agents
    maintainer: The Sinaris authors
    homepage: https://github.com/sinaris/sinaris
    license: MIT
    section: devel
    dependencies: [git]
    recommends: [postgresql]
    contents:
      - src: LICENSE
        dst: /usr/share/doc/sinaris/copyright
      - src: .cache/THIRD_PARTY_LICENSES
        dst: /usr/share/doc/sinaris/THIRD_PARTY_LICENSES

changelog:
  disable: true

# Nothing is published from here, so a clone of any URL can build a release.
release:
  disable: true
