package handlers_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
)

// whoMay has a row for every operation: the least caller that it lets in. Those of "person" rows refuse every agent token.
func whoMay() map[string]string {
	rows := map[string]string{}
	for who, operations := range map[string]string{
		"anyone":        `hub.version login.begin login.claim workspace.create workspace.list knowledge.everywhere`,
		"anyone person": `hub.login token.create token.list token.revoke`,
		"viewer": `agent.list agent.show channel.brief channel.changes channel.compose channel.guide channel.read channel.list channel.show channel.unread
			decision.list decision.show dispatch.list entry.list entry.search entry.wait evaluator.evidence evaluator.last-gate
			evaluator.report evaluator.runs evaluator.show event.list guide.new guide.show inbox.list journey.list journey.show
			member.list milestone.list milestone.show participant.list phase.list phase.show plan.documents plan.status plan.why
			proposal.list proposal.show recovery.list state.list task.checked task.checks task.context task.diff task.list task.next
			memory.list memory.query knowledge.origin knowledge.search pipeline.runs pipeline.show workspace.export task.export knowledge.find plan.trends
			approval.chains approval.list approval.show billing.show task.notes task.show usage.list workspace.checkout workspace.show`,
		"member": `agent.events agent.heartbeat agent.hook agent.message agent.register agent.resume agent.set channel.distil channel.open
			channel.update channel.view decision.answer decision.record dispatch.confirm entry.append entry.mark
			evaluator.attach evaluator.cancel evaluator.checks evaluator.finish evaluator.gate evaluator.open-tasks evaluator.record
			evaluator.touch guide.check guide.publish journey.check journey.disable journey.enable journey.new journey.save journey.start
			milestone.create milestone.update participant.register participant.retire participant.take phase.check phase.new phase.save
			proposal.check proposal.new proposal.publish proposal.reject runner.begin runner.finish runner.transcript runner.wait
			state.set task.acknowledge task.approve task.assign task.cancel task.checkpoint task.claim task.complete task.continue
			task.create task.decision-request task.decision-resume task.defer task.dispute task.end-turn task.fail task.import task.mend task.note
			task.release task.reopen task.request-changes task.send-back task.take-turn task.update task.verify memory.add memory.embed memory.forget
			pipeline.start pipeline.report pipeline.finish pipeline.resume pipeline.cancel pipeline.apply pipeline.rollback task.bulk`,
		"member person": `agent.launch agent.stop agent.transcript dispatch.drop evaluator.approve evaluator.reject task.trust approval.approve approval.reject
			pipeline.approve pipeline.reject`,
		"maintainer person": `journey.waive task.waive`,
		"admin person": `audit.workspace entry.erase member.add member.remove workspace.set workspace.archive workspace.unarchive workspace.delete
			approval.set-chain webhook.add webhook.list webhook.log webhook.remove webhook.retry webhook.test billing.request billing.payments
			workspace.import`,
		"hub-admin person": `audit.export audit.list audit.verify user.create user.invite user.list user.set
			billing.terms billing.enable billing.disable billing.all-payments billing.confirm billing.decline`,
	} {
		for operation := range strings.FieldsSeq(operations) {
			rows[operation] = who
		}
	}
	return rows
}

func TestEveryOperationLetsInExactlyWhomItsRowSays(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	var document struct {
		Paths map[string]map[string]struct{ OperationID string }
	}
	require.NoError(t, json.Unmarshal([]byte(h.anonymous().do("GET", "/api/openapi.json", "").body), &document))
	ranks := []string{"anyone", "viewer", "member", "maintainer", "admin", "hub-admin"}
	users := []domain.Actor{h.Outsider()}
	for _, role := range domain.Roles() {
		users = append(users, h.WithRole(string(role), role))
	}
	users = append(users, h.Person)
	rows, unseen := whoMay(), whoMay()

	for rank, user := range users {
		for _, isAgent := range []bool{false, true} {
			c := h.withToken(user, access.TokenRequest{Agent: isAgent})
			for path, methods := range document.Paths {
				for method, op := range methods {
					row, hasRow := rows[op.OperationID]
					require.True(t, hasRow, "%s has no row", op.OperationID)
					delete(unseen, op.OperationID)
					least, needsPerson := strings.CutSuffix(row, " person")

					reply := c.do(strings.ToUpper(method), operation{method, strings.ReplaceAll(path, "{seq}", "1")}.in(h.Person.Workspace.ID.String(), "none"), "")

					if op.OperationID == "workspace.archive" {
						h.must(h.Workspaces.Unarchive(t.Context(), h.Person))
					}
					isFile := reply.header.Get("Content-Disposition") != ""
					isShutOut := (!isFile && reply.code(t) == domain.Forbidden) || strings.Contains(reply.body, domain.NoSuchWorkspace().Message)
					mayNot := rank < slices.Index(ranks, least) || (isAgent && needsPerson)
					assert.Equal(t, mayNot, isShutOut, "%s by %s, agent %t: %.200s", op.OperationID, ranks[rank], isAgent, reply.body)
				}
			}
		}
	}
	assert.Empty(t, slices.Collect(maps.Keys(unseen)), "rows with no operation")
}
