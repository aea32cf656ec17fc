// Package install keeps what coding hosts need in a checkout: skills, commands, hooks, the MCP entry and a block of instructions.
//
// Each is a piece: a file, a marked block, or one value in a JSON file. The manifest has the digest of each as it was
// written, so a piece that differs from that has been edited, and is kept. All around a piece is the user's, and never changes.
//
// It also lets hosts into the folder that holds the tasks' worktrees. That is a path of one machine, so it goes in no committed file.
package install

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/workspace"
)

// Action is what happens to a file.
type Action string

// The actions. A file is kept if it has an edit of ours, and skipped if it cannot be read.
const (
	Created Action = "created"
	Updated Action = "updated"
	Removed Action = "removed"
	Kept    Action = "kept"
	Skipped Action = "skipped"
)

// Outcome is what happens to one file.
type Outcome struct {
	Path   string `json:"path"`
	Action Action `json:"action"`
	Reason string `json:"reason,omitempty"`
}

// IsChange reports whether the file is written or removed.
func (o Outcome) IsChange() bool {
	return o.Action != Kept && o.Action != Skipped
}

// Request says what a checkout should have.
type Request struct {
	Root, Version string
	// Hosts returns the hosts to have assets for, given those that have them now.
	Hosts func(installed []agent.Host) []agent.Host
	// Force overwrites, or removes, edited pieces too.
	Force bool
}

// Plan is the edits that would bring a checkout to a request.
type Plan struct {
	Hosts    []agent.Host
	Outcomes []Outcome

	tree    *tree
	force   bool
	was, is manifest
	// absent counts the pieces that the checkout lacks now, and edited those that are not as we wrote them.
	absent, edited int
}

// Prepare works a plan out, and writes nothing.
func Prepare(request Request) (*Plan, error) {
	p := &Plan{tree: newTree(request.Root), force: request.Force, Outcomes: []Outcome{}}
	var err error
	if p.was, err = p.tree.readManifest(request.Version); err != nil && !request.Force {
		return p, err
	}
	wanted := request.Hosts(p.was.Hosts)
	p.Hosts = slices.DeleteFunc(agent.Hosts(), func(host agent.Host) bool { return !slices.Contains(wanted, host) })
	p.is = manifest{Format: manifestFormat, Version: request.Version, Hosts: p.Hosts, Created: []string{}, Empty: p.was.Empty}

	pieces := p.tree.piecesFor(p.Hosts)
	for _, old := range p.was.Pieces {
		if old.Digest != "" && old.mayBeOurs() && !slices.ContainsFunc(pieces, func(wanted piece) bool { return wanted.Place == old.Place }) {
			p.reconcile(piece{Place: old.Place, wereEmpty: p.was.Empty})
		}
	}
	for _, wanted := range pieces {
		p.reconcile(wanted)
	}
	return p, p.finish()
}

// reconcile brings one piece to what is wanted of it. If that is nothing, it removes it.
func (p *Plan) reconcile(wanted piece) {
	known := p.was.digestAt(wanted.Place)
	f, err := p.tree.read(wanted.Path)
	var present string
	if err == nil {
		present, err = wanted.editor().read(f.text)
	}
	isEdited := present != "" && present != wanted.want && digestOf(present) != known
	if present == "" && wanted.want != "" {
		p.absent++
	}

	switch {
	case err != nil:
	case isEdited && !p.force:
		p.edited++
		reason := "it has been edited"
		if known == "" {
			reason = "what it has for sinaris is not from init"
		}
		p.note(Outcome{Path: wanted.Path, Action: Kept, Reason: reason})
	default:
		if err = p.edit(f, wanted, present); err == nil {
			known = digestOf(wanted.want)
		}
	}
	if err != nil {
		p.note(Outcome{Path: wanted.Path, Action: Skipped, Reason: err.Error()})
	}
	// What could not be removed stays on record, so that it still can be.
	if wanted.want != "" || err != nil || (isEdited && !p.force) {
		p.is.Pieces = append(p.is.Pieces, record{wanted.Place, known})
	}
}

func (p *Plan) edit(f *file, wanted piece, present string) error {
	if present == wanted.want {
		return nil
	}
	change := wanted.editor().write
	if wanted.want == "" {
		change = wanted.editor().remove
	}
	if inJSON, isJSON := wanted.editor().(jsonEditor); isJSON && present == "" && f.existed {
		if at, isEmpty := inJSON.emptyContainer(f.text); isEmpty && !slices.Contains(p.is.Empty, wanted.Path+"#"+at) {
			p.is.Empty = append(p.is.Empty, wanted.Path+"#"+at)
		}
	}
	text, err := change(f.text)
	if err != nil {
		return err
	}
	f.text, f.isRemoved = text, isBare(text) && (wanted.Kind == WholeFile || slices.Contains(p.was.Created, f.path))
	if !f.existed && wanted.Kind != WholeFile {
		p.is.Created = append(p.is.Created, f.path)
	}
	return nil
}

func (p *Plan) note(outcome Outcome) {
	isSame := func(noted Outcome) bool { return noted.Path == outcome.Path && noted.Action == outcome.Action }
	if !slices.ContainsFunc(p.Outcomes, isSame) {
		p.Outcomes = append(p.Outcomes, outcome)
	}
}

// finish updates the manifest, and notes each file that changes.
func (p *Plan) finish() error {
	p.is.Created = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.is.Created, p.was.Created)))), func(path string) bool {
		f, isRead := p.tree.files[path]
		return !isRead || f.isRemoved
	})
	own, err := p.tree.read(manifestPath)
	if own.isRemoved = len(p.is.Pieces) == 0; !own.isRemoved {
		own.text = p.is.text()
	}
	for _, f := range p.changed() {
		switch {
		case f.isRemoved:
			p.note(Outcome{Path: f.path, Action: Removed})
		case f.existed:
			p.note(Outcome{Path: f.path, Action: Updated})
		case f.path == agentsFile && p.tree.has(claudeFile) && slices.Contains(p.Hosts, agent.OpenCode):
			p.note(Outcome{Path: f.path, Action: Created, Reason: "OpenCode now reads it in place of " + claudeFile + ", so move here what it needs"})
		default:
			p.note(Outcome{Path: f.path, Action: Created})
		}
	}
	return err
}

func (p *Plan) changed() []*file {
	files := slices.SortedFunc(maps.Values(p.tree.files), func(a, b *file) int { return cmp.Compare(a.path, b.path) })
	return slices.DeleteFunc(files, func(f *file) bool { return !f.isChanged() })
}

// Apply writes the plan. The manifest goes last, so that after a failure each piece is either as wanted or as recorded.
func (p *Plan) Apply() error {
	var own *file
	for _, f := range p.changed() {
		if f.path == manifestPath {
			own = f
		} else if err := p.tree.save(f); err != nil {
			return err
		}
	}
	if own == nil {
		return nil
	}
	return p.tree.save(own)
}

// Paths returns the files that hold a checkout's pieces.
func Paths(root, version string) []string {
	m, _ := newTree(root).readManifest(version) // One that cannot be read names none.
	return domain.Map(m.Pieces, func(r record) string { return r.Path })
}

// Inspect says how a checkout's assets stand, and changes nothing.
func Inspect(root, version string) workspace.Assets {
	plan, err := Prepare(Request{Root: root, Version: version, Hosts: func(installed []agent.Host) []agent.Host { return installed }})
	assets := workspace.Assets{Status: workspace.Current, Version: publicPart(plan.was.Version), Hosts: append([]agent.Host{}, plan.Hosts...)}
	switch {
	case err != nil:
		assets.Status = workspace.Unsupported
	case len(plan.Hosts) > 0 && compareVersions(plan.was.Version, version) < 0:
		assets.Status = workspace.UpgradeAvailable
	case len(plan.Hosts) == 0 || plan.absent > 0:
		assets.Status = workspace.Missing
	case plan.edited > 0:
		assets.Status = workspace.Modified
	}
	return assets
}
