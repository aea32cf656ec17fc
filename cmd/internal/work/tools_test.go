//go:build tools

package work_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sinaris/sinaris/cmd/internal/work/worktest"
	"github.com/sinaris/sinaris/domain/task/verification"
)

func TestRealToolNodeFindsNothingOfAnotherTree(t *testing.T) {
	t.Parallel()
	p := worktest.New(t)
	p.Commit(p.Root(), `echo node_modules > .gitignore; mkdir -p packages/lib node_modules; ln -s ../packages/lib node_modules/lib
		echo 'module.exports = 1' > packages/lib/index.js; echo 'require("lib")' > app.test.js`)
	p.SetUpWith("mkdir node_modules && ln -s ../packages/lib node_modules/lib")
	theirs, mine := p.Session("theirs"), p.Session("mine")
	broken, sound := p.TypeTask("node --test"), p.TypeTask("node --test")
	p.Commit(claimWorktree(t, theirs, broken), "echo 'not ( JavaScript' > packages/lib/index.js")
	claim(t, mine, sound)

	assert.Contains(t, failed[verification.ProofResult](t, verify(t, theirs, broken)).Result.Proofs[0].Output, "SyntaxError")
	assert.NoError(t, verify(t, mine, sound))
}

func TestRealToolLFSFilesAreFilledAndLand(t *testing.T) {
	t.Parallel()
	for _, option := range []string{"", "--skip-smudge"} {
		p := worktest.New(t)
		p.Commit(p.Root(), "git lfs install --local "+option+"; git lfs track '*.bin'; echo large > a.bin")
		builder, id := p.Session("builder"), p.TypeTask("grep -x large a.bin && grep -x larger b.bin")
		doneInWorktree(t, p, builder, id, "echo larger > b.bin")
		assert.True(t, land(t, builder, id).Removed, option)
		assert.Contains(t, p.Sh(p.Root(), "git show main:b.bin"), "git-lfs")
		assert.Equal(t, "larger", p.Sh(p.Root(), "git lfs checkout >/dev/null; cat b.bin"))
	}
}
