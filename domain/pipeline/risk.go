package pipeline

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task/paths"
)

const (
	// approvalScore is the least at which a person must approve.
	approvalScore = 30
	mostScore     = 100

	doubtfulConfidence, lowConfidence = 0.8, 0.6
	largeLines, hugeLines, manyFiles  = 100, 400, 10
)

// Patch is what a run would change. The checkout that the run was made in has the content.
type Patch struct {
	Digest  string      `json:"digest" doc:"Of every file before and after. Only the patch with this digest can be applied."`
	Files   []PatchFile `json:"files" nullable:"false"`
	Secrets bool        `json:"secrets,omitempty" doc:"Whether a line that it adds looks like a secret. The diff does not show that."`
}

// PatchFile is one file of a patch.
type PatchFile struct {
	Path    string `json:"path"`
	Action  string `json:"action" enum:"added,changed,deleted,renamed"`
	From    string `json:"from,omitempty" doc:"The old path of one that is renamed."`
	Added   int32  `json:"added" minimum:"0"`
	Removed int32  `json:"removed" minimum:"0"`
}

// Risk is a score with its reasons.
type Risk struct {
	Score   int          `json:"score" doc:"From 0 to 100. From 30, a person must approve."`
	Reasons []RiskReason `json:"reasons" nullable:"false"`
}

// RiskReason is one part of a score.
type RiskReason struct {
	Code    string `json:"code"`
	Points  int    `json:"points"`
	Message string `json:"message"`
}

func (r *Risk) add(code string, points int, format string, values ...any) {
	r.Reasons, r.Score = append(r.Reasons, RiskReason{code, points, fmt.Sprintf(format, values...)}), min(r.Score+points, mostScore)
}

// Level puts the score in a word.
func (r Risk) Level() string {
	switch {
	case r.Score < approvalScore:
		return "low"
	case r.Score < 2*approvalScore:
		return "medium"
	default:
		return "high"
	}
}

// Assess scores a patch by itself, and by what the steps of its last round made of it. scope is its task's paths, if it has any.
func Assess(patch Patch, steps []Step, scope []string) Risk {
	risk, round := Risk{Reasons: []RiskReason{}}, LastRound(steps)
	risk.addReview(round)
	risk.addChecks(round)
	risk.addConfidence(steps, round)
	risk.addSize(patch.Files)
	if patch.Secrets {
		risk.add("secrets", 60, "it adds what looks like a secret, which only `pipeline show` in its checkout shows")
	}
	risk.addPaths(patch.Files)
	risk.addOutOfScope(patch.Files, round, scope)
	return risk
}

func (r *Risk) addReview(round []Step) {
	isReviewed := false
	for _, step := range round {
		switch {
		case step.Specialist == Checker:
		case step.Status != StepDone:
			r.add("review_failed", 40, "the step %s did not finish", step.Key)
		case step.HasObjection():
			r.add("review_objects", 50, "the %s asks for changes", step.Specialist)
		}
		isReviewed = isReviewed || (step.Output != nil && step.Output.Verdict != "" && !step.Edits)
	}
	if !isReviewed {
		r.add("review_missing", 40, "no reviewer gave a verdict after the edit")
	}
}

func (r *Risk) addChecks(round []Step) {
	i := slices.IndexFunc(round, func(step Step) bool { return step.Specialist == Checker })
	switch {
	case i < 0 || round[i].Output == nil || len(round[i].Output.Checks) == 0:
		r.add("untested", 30, "no test or check was run on it")
	case round[i].HasObjection():
		r.add("tests_failed", 60, "a test or check fails on it")
	}
}

// addConfidence leaves out earlier rounds, which the last has replaced.
func (r *Risk) addConfidence(steps, round []Step) {
	least, whose := 1.0, ""
	for _, step := range append(slices.DeleteFunc(slices.Clone(steps), func(step Step) bool { return step.Round > 0 }), round...) {
		if step.Output != nil && domain.ValueOr(step.Output.Confidence, 1) < least {
			least, whose = *step.Output.Confidence, step.Specialist
		}
	}
	points := 10
	if least < lowConfidence {
		points = 30
	}
	if least < doubtfulConfidence {
		r.add("low_confidence", points, "the %s has a confidence of only %.2f", whose, least)
	}
}

func (r *Risk) addSize(files []PatchFile) {
	var added, removed int
	var deleted []string
	for _, file := range files {
		if added, removed = added+int(file.Added), removed+int(file.Removed); file.Action == "deleted" {
			deleted = append(deleted, file.Path)
		}
	}
	points := 10
	if added+removed > hugeLines || len(files) > manyFiles {
		points = 30
	}
	if added+removed > largeLines || len(files) > manyFiles {
		r.add("size", points, "it changes %s in %s", domain.Counted(added+removed, "line"), domain.Counted(len(files), "file"))
	}
	if len(deleted) > 0 {
		r.add("deletions", 30, "it deletes %s", listFirstFew(deleted))
	} else if removed-added > largeLines/2 {
		r.add("deletions", 20, "it removes %d more lines than it adds", removed-added)
	}
}

// sensitivity is a kind of file in which a mistake costs much. A path is of it by a pattern for one of its words, or for one of its parts.
type sensitivity struct {
	name, words, patterns string
}

func sensitivities() []sensitivity {
	return []sensitivity{
		{"authentication or secrets", "auth authn authz authent* authori[sz]* oauth* oidc saml sso login* signin session* token* passw* permission* " +
			"rbac acl* crypt* secret* credential* security jwt*", ".env* *.pem *.key"},
		{"migrations", "migrat* alembic", "schema.sql schema.rb *.prisma"},
		{"CI or deployment", "", ".github .gitlab* .circleci .ci .buildkite .husky .githooks .pre-commit* jenkinsfile *-pipelines* .travis* .drone* makefile " +
			"dockerfile* docker-compose* compose.y*ml *.tf .gitattributes .gitmodules .gitignore"},
		{"dependencies", "", "go.mod go.sum go.work package.json *-lock.* *.lock requirements* pyproject.toml setup.py pipfile cargo.toml gemfile " +
			"pom.xml build.gradle* composer.json mix.exs *.csproj .npmrc vendor node_modules"},
		{"what agents are told or may run", "", ".sinaris .claude .codex .cursor .gemini .opencode .agents .vscode .mcp.json opencode.json* " +
			"agents.md claude.md gemini.md"},
	}
}

func (s sensitivity) covers(file string) bool {
	var spaced strings.Builder
	for i, r := range file {
		if unicode.IsUpper(r) && i > 0 && unicode.IsLower(rune(file[i-1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	words := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
	return matchesAny(s.words, words) || matchesAny(s.patterns, strings.Split(strings.ToLower(file), "/"))
}

func matchesAny(patterns string, texts []string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		return slices.ContainsFunc(texts, func(text string) bool {
			matches, _ := path.Match(pattern, text)
			return matches
		})
	})
}

func (r *Risk) addPaths(files []PatchFile) {
	for _, s := range sensitivities() {
		var touched []string
		for _, file := range files {
			if s.covers(file.Path) || s.covers(file.From) {
				touched = append(touched, file.Path)
			}
		}
		if len(touched) > 0 {
			r.add("sensitive_path", 30, "it touches %s: %s", s.name, listFirstFew(touched))
		}
	}
}

// addOutOfScope notices a patch that may have passed its checks by changing them, or that does more than its task.
func (r *Risk) addOutOfScope(files []PatchFile, round []Step, scope []string) {
	var commands, tests, judges, outside []string
	for _, step := range round {
		for _, check := range domain.ValueOr(step.Output, Output{}).Checks {
			commands = append(commands, check.Command)
		}
	}
	for _, file := range files {
		was, isNew := cmp.Or(file.From, file.Path), file.Action == "added"
		// One added line can turn a test off.
		if !isNew && (sensitivity{words: "test tests spec specs conftest e2e"}).covers(was) {
			tests = append(tests, was)
		}
		// A check may run the very program that the task is to change, which its paths then name, and not only cover.
		isJudge := !slices.Contains(scope, was) && slices.ContainsFunc(commands, func(command string) bool { return strings.Contains(command, was) })
		switch {
		case isJudge && !isNew:
			judges = append(judges, was)
		case paths.Cover(scope, file.Path) && paths.Cover(scope, was):
		case len(scope) > 0:
			outside = append(outside, file.Path)
		}
	}
	if len(tests) > 0 {
		r.add("changes_tests", 30, "it changes tests that were there: %s", listFirstFew(tests))
	}
	if len(judges) > 0 {
		r.add("changes_check", 30, "it changes what a check names: %s", listFirstFew(judges))
	}
	if len(outside) > 0 {
		r.add("outside_paths", 30, "it goes outside its task's paths: %s", listFirstFew(outside))
	}
}

func listFirstFew(paths []string) string {
	const most = 5
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}
