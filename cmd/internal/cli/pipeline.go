package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/plugin"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/plan/document"
)

func (a *app) pipelineCommand() *cobra.Command {
	return group("pipeline", "Run pipelines of specialists, and approve, apply or undo their patches",
		"sinaris pipeline run full-review \"the changes to sign-in\"\nsinaris pipeline approve RUN-1\nsinaris pipeline apply RUN-1",
		a.pipelineList(), a.pipelineSpecialists(), a.pipelineNew(), a.pipelineRun(), a.pipelineRuns(), a.pipelineShow(), a.pipelineResume(),
		a.pipelineCancel(), a.pipelineApprove(), a.pipelineReject(), a.pipelineApply(), a.pipelineRollback())
}

func (a *app) library() pipeline.Library {
	library := plugin.Library(plugin.ShelfIn(a.home.Data).List())
	library.AddCheckout(a.checkout.Root)
	return library
}

func (a *app) pipelineList() *cobra.Command {
	cmd := command("list", "List the pipelines that can be run here", "sinaris pipeline list")
	return runs(a, cmd, func(context.Context, []string) (domain.List[pipeline.Definition], error) {
		return domain.List[pipeline.Definition]{Items: a.library().Pipelines()}, nil
	}, showList("", []string{"PIPELINE", "FROM", "STEPS", "WHAT FOR"}, func(p *terminal.Printer, d pipeline.Definition) terminal.Row {
		return terminal.Row{p.In(terminal.Strong, d.Name), d.Origin, len(d.Steps), orProblem(p, d.Description, d.Problem)}
	}))
}

func (a *app) pipelineSpecialists() *cobra.Command {
	cmd := command("specialists", "List the specialists that a pipeline can use here", "sinaris pipeline specialists")
	return runs(a, cmd, func(context.Context, []string) (domain.List[pipeline.SpecialistItem], error) {
		return domain.List[pipeline.SpecialistItem]{Items: a.library().Specialists()}, nil
	}, showList("", []string{"SPECIALIST", "FROM", "RETURNS", "WHAT FOR"}, func(p *terminal.Printer, s pipeline.SpecialistItem) terminal.Row {
		return terminal.Row{p.In(terminal.Strong, s.Name), s.Origin, s.Returns, orProblem(p, s.Description, s.Problem)}
	}))
}

func orProblem(p *terminal.Printer, description, problem string) terminal.Styled {
	if problem != "" {
		return p.In(terminal.Bad, problem)
	}
	return p.In(terminal.Plain, description)
}

type copiedFile struct {
	Path string `json:"path"`
}

func (a *app) pipelineNew() *cobra.Command {
	cmd := command("new NAME", `Copy a pipeline or a specialist into .sinaris, to edit

Under its own name, the copy takes the original's place in this workspace.`,
		"sinaris pipeline new quick --from standard\nsinaris pipeline new reviewer\nsinaris pipeline new licensing --from security")
	from := cmd.Flags().String("from", "", "the `NAME` of what to copy (default: the same name, or else standard)")
	isSpecialist := cmd.Flags().Bool("specialist", false, "copy the specialist, where a pipeline has that name too")
	return runs(a, cmd, func(_ context.Context, args []string) (copiedFile, error) {
		name, library := args[0], a.library()
		if !record.IsName(name) {
			return copiedFile{}, usage(cmd, "NAME must be of lower-case letters, digits and hyphens")
		}
		candidates := []string{name, "standard"}
		if *from != "" {
			candidates = []string{strings.ToLower(*from)}
		}
		for _, candidate := range candidates {
			if original, specialist := library.Entries(candidate); original.Text != "" && !*isSpecialist {
				return a.createFile(".sinaris/pipelines/"+name+".toml", original.Text)
			} else if specialist.Text != "" {
				return a.createFile(".sinaris/specialists/"+name+".md", specialist.Text)
			}
		}
		return copiedFile{}, domain.Errorf(domain.NotFound, "there is no %.100q to copy", candidates[0]).
			Next("give --from one of `sinaris pipeline list` or `sinaris pipeline specialists`")
	}, func(p *terminal.Printer, file copiedFile) { p.Line("Wrote %s", p.In(terminal.Strong, file.Path)) })
}

func (a *app) createFile(path, text string) (copiedFile, error) {
	if _, err := os.Lstat(filepath.Join(a.checkout.Root, path)); err == nil {
		return copiedFile{}, domain.Errorf(domain.IDConflict, "%s is there already", path).Next("edit it, or give another name")
	}
	return copiedFile{path}, a.planFiles().Create(document.File{Path: path, Content: text})
}

// diagnosePipelines starts no server.
func (a *app) diagnosePipelines() diagnosis {
	const name = "pipelines"
	if err := a.checkNoPatchIsCutOff(); err != nil {
		return diagnose(name, "", err)
	}
	library := a.library()
	definitions := library.Pipelines()
	problems := slices.Concat(
		domain.Map(plugin.ShelfIn(a.home.Data).List(), func(p plugin.Plugin) string { return p.Problem }),
		domain.Map(library.Specialists(), func(s pipeline.SpecialistItem) string { return s.Problem }),
		domain.Map(definitions, func(d pipeline.Definition) string { return d.Problem }))
	servers, err := a.servers()
	if err != nil {
		problems = append(problems, err.Error())
	}
	for _, server := range servers.Names() {
		for _, granted := range servers[server].Specialists {
			if _, err := library.Specialist(granted); domain.CodeOf(err) == domain.NotFound {
				problems = append(problems, "the MCP server "+server+" is granted to no one: "+err.Error())
			}
		}
	}
	if problem := cmp.Or(problems...); problem != "" {
		return diagnosis{name, doubtful, problem, "mend that file, or delete it"}
	}
	return diagnose(name, domain.Counted(len(definitions), "pipeline"), nil)
}

func (a *app) checkNoPatchIsCutOff() error {
	if place, err := repo.Open(a.checkout.Root); err == nil {
		if act, isCutOff := patch.Unfinished(place); isCutOff {
			command := map[record.Status]string{record.Applied: "apply", record.RolledBack: "rollback"}[act.Outcome]
			return domain.Errorf(domain.InvalidTransition, "the patch of %s may be half written", act.Run).Next("run `sinaris pipeline %s %s`", command, act.Run)
		}
	}
	return nil
}
