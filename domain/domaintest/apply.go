package domaintest

import (
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/workspace"
)

// Configure changes the workspace's settings. Actors that were made earlier keep the old ones.
func (w *World) Configure(request workspace.SetRequest) {
	w.tb.Helper()
	_, err := w.Workspaces.Set(w.tb.Context(), w.Person, request)
	require.NoError(w.tb, err)
	w.Person = w.As("")
}

// Complete has a task's owner pass its checks and complete it.
func (w *World) Complete(owner domain.Actor, id string) lifecycle.FinishResult {
	w.tb.Helper()
	const fingerprint = "content"
	runs := domain.Map(w.Show(id).Checks, func(check proof.Check) proof.Run { return proof.Run{Command: check.Command} })
	if len(runs) > 0 {
		_, err := w.Verification.Verify(w.tb.Context(), owner, id, proof.Report{Runs: runs, Fingerprint: fingerprint, Judged: true})
		require.NoError(w.tb, err)
	}
	result, err := w.Lifecycle.Complete(w.tb.Context(), owner, id, lifecycle.FinishRequest{Message: Report, Fingerprint: fingerprint})
	require.NoError(w.tb, err)
	return result
}

// Ask has a session set the task that it holds waiting.
func (w *World) Ask(owner domain.Actor, question string) domain.DecisionID {
	w.tb.Helper()
	asked, err := w.Lifecycle.Ask(w.tb.Context(), owner, task.Current, lifecycle.AskRequest{Question: question})
	require.NoError(w.tb, err)
	return asked.Decision.ID
}

// Answer has the person settle a decision.
func (w *World) Answer(id domain.DecisionID, reply decision.Reply) lifecycle.DecisionResult {
	w.tb.Helper()
	result, err := w.Lifecycle.Answer(w.tb.Context(), w.Person, id.String(), reply)
	require.NoError(w.tb, err)
	return result
}

// Guard sets a chain, with stages as people type them.
func (w *World) Guard(chain approval.Chain, stages string) approval.ChainResult {
	w.tb.Helper()
	var err error
	chain.Stages, err = approval.ParseStages(stages)
	require.NoError(w.tb, err)
	result, err := w.Approvals.SetChain(w.tb.Context(), w.Person, chain)
	require.NoError(w.tb, err)
	return result
}

// Audited returns the actions of the audit log that start so, oldest first.
func (w *World) Audited(action string) []string {
	w.tb.Helper()
	outside := w.Person
	outside.Workspace = nil
	entries, err := w.Audit.List(w.tb.Context(), outside, audit.ListRequest{Action: action})
	require.NoError(w.tb, err)
	slices.Reverse(entries.Items)
	return domain.Map(entries.Items, func(entry audit.Entry) string { return entry.Action })
}
