//go:build faults

package e2e_test

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/task"
)

// check returns every way in which the Hubs and their history break a promise. No session is at work meanwhile.
func (r *rig) check() []string {
	for hub := range r.hubs {
		r.await("a write through each Hub", func() bool {
			_, err := callAPI[struct{}](r.t.Context(), r.through(hub), postRequest("/tasks", task.CreateRequest{Title: "recovered"}))
			return err == nil
		})
	}
	r.checkWrites()
	r.checkClaims()
	r.checkReadiness()
	r.checkStore()
	r.checkSockets()
	r.history.mutex.Lock()
	defer r.history.mutex.Unlock()
	return slices.Clone(r.history.breaches)
}

func rowsOf[T any](r *rig, scan pgx.RowToFunc[T], query string) []T {
	rows, _ := r.observer.Query(r.t.Context(), query)
	all, err := pgx.CollectRows(rows, scan)
	require.NoError(r.t, err, query)
	return all
}

// checkWrites wants each mark that was acknowledged stored once, and each that was refused not at all.
func (r *rig) checkWrites() {
	stored := map[string]int{}
	for _, mark := range rowsOf(r, pgx.RowTo[string],
		`select title from tasks union all select body from entries union all select split_part(message, E'\n', 1) from attempts`) {
		stored[mark]++
	}
	for _, a := range r.history.acts {
		want := 0
		if a.refusal == "" && slices.Contains([]string{"create", "append", "complete", "release"}, a.verb) {
			want = 1
		}
		if stored[a.mark] != want {
			r.history.violation("%s of %s, %s, was answered %q and is stored %d times", a.verb, a.task, a.mark, a.refusal, stored[a.mark])
		}
	}
}

// claimState is what one task's claims have come to.
type claimState struct {
	owner   string
	attempt int32
	isDone  bool
	// claimed is no later than the start of the owner's lease.
	claimed time.Time
}

func (s claimState) after(a act) (isLegal bool, next claimState) {
	switch isOwner := s.owner == a.session; {
	case a.refusal != "":
		return !isOwner, s
	case a.verb == "claim" && a.attempt == s.attempt:
		return isOwner, s
	case a.verb == "claim":
		isFree := s.owner == "" || !a.end.Before(s.claimed.Add(faultLease))
		return isFree && !s.isDone && a.attempt == s.attempt+1, claimState{owner: a.session, attempt: a.attempt, claimed: a.start}
	case a.verb == "reopen":
		return s.isDone, claimState{attempt: s.attempt}
	default:
		return isOwner, claimState{attempt: s.attempt, isDone: a.verb == "complete"}
	}
}

// checkClaims wants an order of each task's claims, within their real times, in which it never has two owners.
func (r *rig) checkClaims() {
	model := porcupine.Model{
		Init: func() any { return claimState{} },
		Step: func(state, input, _ any) (bool, any) { return state.(claimState).after(input.(act)) },
	}
	byTask := map[domain.TaskID][]porcupine.Operation{}
	for _, a := range r.history.acts {
		isFinish := a.verb == "complete" || a.verb == "release"
		if isFinish || (a.refusal == "" && (a.verb == "claim" || a.verb == "reopen")) {
			byTask[a.task] = append(byTask[a.task], porcupine.Operation{Input: a, Call: a.start.UnixNano(), Return: a.end.UnixNano()})
		}
	}
	for _, id := range slices.Sorted(maps.Keys(byTask)) {
		if verdict := porcupine.CheckOperationsTimeout(model, byTask[id], time.Minute); verdict != porcupine.Ok {
			r.history.violation("the claims of %s have no order in which it has one owner (%s)", id, verdict)
		}
	}
}

type storedTask struct {
	ID, Parent int64
	Status     task.Status
	Blocked    bool
	DependsOn  []int64
}

// checkReadiness works out anew, and by none of the Hub's code, what is blocked.
func (r *rig) checkReadiness() {
	all := rowsOf(r, pgx.RowToStructByPos[storedTask], `select id, coalesce(parent_id, 0), status, blocked,
		array(select depends_on_id from dependencies d where d.workspace_id = t.workspace_id and d.task_id = t.id) from tasks t`)
	byID, hasWorkBelow := map[int64]storedTask{}, map[int64]bool{}
	for _, t := range all {
		byID[t.ID], hasWorkBelow[t.Parent] = t, hasWorkBelow[t.Parent] || (t.Status != task.Done && t.Status != task.Cancelled)
	}
	for _, t := range all {
		isBlocked := hasWorkBelow[t.ID]
		for member := t; member.ID != 0; member = byID[member.Parent] {
			isBlocked = isBlocked || slices.ContainsFunc(member.DependsOn, func(id int64) bool { return byID[id].Status != task.Done })
		}
		if t.Blocked != isBlocked {
			r.history.violation("the stored readiness of T-%d is wrong: blocked is %t", t.ID, t.Blocked)
		}
	}
}

func (r *rig) checkStore() {
	_, err := callAPI[struct{}](r.t.Context(), r.api(""), getRequest("/events?limit=1", nil))
	require.NoError(r.t, err)
	for promise, query := range map[string]string{
		"the feed has no gap": `select max(seq) = count(*) from events`,
		"no channel has a gap": `select bool_and((c.last_seq, c.last_seq) = (select count(*), max(seq) from entries e
			where e.workspace_id = c.workspace_id and e.channel_id = c.id)) from channels c`,
		"a task's owner has its one running attempt": `select not exists (
			select from (select * from tasks where status = 'in_progress') t full join (select * from attempts where ended_at is null) a on a.task_id = t.id
			where t.owner_id is distinct from a.session_id or t.attempt <> a.number)`,
		"each task, claim and message has one event": `select (select count(*) from tasks) = count(*) filter (where type = 'task.created')
			and (select count(*) from attempts) = count(*) filter (where type = 'task.claimed')
			and (select count(*) from entries where is_message) = count(*) filter (where type = 'entry.appended') from events`,
		"the tallies equal a count": `select not exists (select from (
			select lane, tasks from task_tallies union all select task_lane(queued, status), -1 from tasks) both_ways group by lane having sum(tasks) <> 0)`,
	} {
		if !rowsOf(r, pgx.RowTo[bool], query)[0] {
			r.history.violation("it is not so that %s", promise)
		}
	}
}

func (r *rig) checkSockets() {
	logged := rowsOf(r, pgx.RowTo[feed.Type], "select type from events order by seq")
	for i, w := range r.watchers {
		r.await(fmt.Sprint("socket ", i, " to catch up"), func() bool { return len(w.seen()) >= len(logged) })
		if !slices.Equal(w.seen()[:len(logged)], logged) {
			r.history.violation("socket %d got other events than the log has", i)
		}
	}
}
