package index

import (
	"path"
	"strings"
	"sync"
)

const markdown = "Markdown"

type language struct {
	name   string
	isCode bool
}

// The tables give each language's extensions and file names. They stand in for go-enry, whose own tables would add 33 ms to the
// start of every command.
const (
	codeTable = `Go .go; templ .templ; Python .py .pyi; JavaScript .js .mjs .cjs .jsx; TypeScript .ts .tsx .mts .cts; Rust .rs; C .c .h;
		C++ .cc .cpp .cxx .hh .hpp .hxx; C# .cs; F# .fs; Java .java; Kotlin .kt .kts; Scala .scala; Groovy .groovy .gradle; Swift .swift;
		Objective-C .m .mm; Ruby .rb .rake gemfile rakefile; PHP .php; Perl .pl .pm; Lua .lua; R .r; Julia .jl; Dart .dart; Elixir .ex .exs;
		Erlang .erl .hrl; Haskell .hs; OCaml .ml .mli; Clojure .clj .cljs .cljc; Zig .zig; Nim .nim; Solidity .sol; Tcl .tcl; Assembly .s .asm;
		Shell .sh .bash .zsh .bats; PowerShell .ps1; SQL .sql; Vue .vue; Svelte .svelte; Astro .astro; CSS .css .scss .sass .less; HTML .html .htm;
		Protobuf .proto; GraphQL .graphql .gql; HCL .tf .hcl; Nix .nix; Make .mk makefile; CMake .cmake cmakelists.txt; Dockerfile dockerfile`
	otherTable = `Markdown .md .mdx .markdown; reStructuredText .rst; AsciiDoc .adoc; TeX .tex; JSON .json .jsonc; YAML .yaml .yml; TOML .toml; XML .xml`
)

var languages = sync.OnceValue(func() map[string]language {
	known := map[string]language{}
	for table, isCode := range map[string]bool{codeTable: true, otherTable: false} {
		for row := range strings.SplitSeq(table, ";") {
			fields := strings.Fields(row)
			for _, key := range fields[1:] {
				known[key] = language{name: fields[0], isCode: isCode}
			}
		}
	}
	return known
})

// languageOf returns the zero value for a file of no known language.
func languageOf(file string) language {
	name := strings.ToLower(path.Base(file))
	if byName, isKnown := languages()[name]; isKnown {
		return byName
	}
	return languages()[path.Ext(name)]
}
