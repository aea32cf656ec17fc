package activation

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
)

const (
	// streakLimit is how many wakes in a row may come to nothing before a person is asked.
	streakLimit = 3
	// firstBackoff grows fourfold with each of those.
	firstBackoff = 30 * time.Second
	// runnerSilence is three of a runner's heartbeats.
	runnerSilence = 3 * LongestWait
)

// Obstacle is one thing that keeps a session from being woken.
type Obstacle struct {
	Code    string `json:"code" doc:"Such as next_turn, no_runner, paused, held, backoff or budget_exhausted."`
	Message string `json:"message"`
	Hint    string `json:"hint"`

	// command lifts it, if one does.
	command string
	raise   *Raise
}

// obstacle takes a hint that is a whole command for the one that lifts it.
func obstacle(code, hint, format string, arguments ...any) []Obstacle {
	o := Obstacle{Code: code, Message: fmt.Sprintf(format, arguments...), Hint: hint}
	if strings.HasPrefix(hint, "sinaris ") {
		o.command = hint
	}
	return []Obstacle{o}
}

// The codes that other rules branch on. With the first three the session gets its events all the same.
const (
	running     = "running"
	inTurn      = "in_turn"
	nextTurn    = "next_turn"
	noProgram   = "no_program"
	held        = "held"
	budgetSpent = string(domain.BudgetExhausted)
)

// call is what a wake would be for.
type call struct {
	isAllowed, isFreshFromPerson, launches bool
	// insists says that a person has asked for a resume, which alone has a lost conversation looked for again.
	insists bool
}

// queuedCall is the call that the session's queue makes. An empty queue stands for an offer of work.
func (s standing) queuedCall() call {
	due := s.due()
	return call{
		isAllowed:         len(due) > 0 || len(s.inState(dispatch.Queued)) == 0,
		isFreshFromPerson: slices.ContainsFunc(due, s.isFresh),
		launches:          slices.ContainsFunc(s.pending, dispatch.Dispatch.Launches),
		insists:           slices.ContainsFunc(due, func(d dispatch.Dispatch) bool { return s.isFresh(d) && d.Event.Type == dispatch.ResumeContext }),
	}
}

// isFresh reports whether a person has stepped in with a dispatch since the last wake began, or was stopped.
func (s standing) isFresh(d dispatch.Dispatch) bool {
	return d.IsFreshFromPerson() && (s.last == nil || s.last.StoppedAt == nil || d.Event.CreatedAt.After(*s.last.StoppedAt))
}

// callBy is the call that a person would make by sending something now.
func (s standing) callBy(person uuid.UUID, isAnswer bool) call {
	mayWake := isAnswer || person == s.session.UserID || (s.runner != nil && (s.runner.Wakers == nil || slices.Contains(s.runner.Wakers, person)))
	return call{isAllowed: mayWake, isFreshFromPerson: true, launches: s.queuedCall().launches}
}

// obstacles is the rule for waking: a session is woken for a call if there are none.
func (s standing) obstacles(c call) []Obstacle {
	if domain.ActorKind(s.session.Kind) == domain.Person {
		return obstacle("person", "name an agent's, from `sinaris agent list`", "%s is a person's own session", s.session.Alias)
	}
	return slices.Concat(s.liveness(), s.runnerObstacles(c), s.policy(c), s.policyObstacles(c), s.budgets())
}

func (s standing) isRunning() bool {
	return s.last != nil && s.last.EndedAt == nil
}

func (s standing) hasLapsed() bool {
	return s.workspace.HasLapsed(s.now, s.session.RenewedAt)
}

// isSilentSinceWake reports whether the last that was heard of the session came from a wake that has ended.
func (s standing) isSilentSinceWake() bool {
	return s.last != nil && s.last.EndedAt != nil && !s.session.RenewedAt.After(*s.last.EndedAt)
}

const readsItself = "it gets its events by running `sinaris agent events`"

// liveness goes by what hooks last said, however long ago: a terminal can stay open long after its lease has lapsed.
func (s standing) liveness() []Obstacle {
	alias := s.session.Alias
	switch activity := agent.State(s.session.Activity); {
	case s.isRunning():
		return obstacle(running, "`sinaris agent stop "+alias+"` ends the run", "%s is running in a wake, and gets new events through its hooks", alias)
	case activity == agent.Busy:
		return obstacle(inTurn, "wait for its next tool call", "%s is in a turn, and gets events through its hooks", alias)
	case activity == agent.Idle:
		return obstacle(nextTurn, "type anything in its terminal, or close it", "%s sits idle at its prompt, so delivery waits for its next turn", alias)
	case activity == "" && s.session.HostSessionID != nil && !s.hasLapsed() && !s.isSilentSinceWake():
		return obstacle("no_hooks", readsItself, "%s has no hooks, so it counts as open until its lease lapses", alias)
	}
	return nil
}

func (s standing) runnerObstacles(c call) []Obstacle {
	alias, host := s.session.Alias, domain.ValueOr(s.session.Host, "")
	switch {
	case s.session.HostSessionID == nil && !c.launches:
		return obstacle("no_conversation", readsItself, "no conversation of a host is recorded for %s", alias)
	case s.session.Machine == "":
		return obstacle("no_machine", "run `sinaris doctor` in its checkout", "no hook has said which machine %s is on", alias)
	case !isPresent(s.runner, s.now):
		return obstacle("no_runner", "sinaris runner", "no runner is connected from the machine of %s, for a checkout where init was run", alias)
	case s.runner.Problem != "":
		return obstacle("bad_settings", "mend that file", "the runner on %s wakes nothing: %s", s.runner.Name, s.runner.Problem)
	case !slices.Contains(s.runner.Hosts, host):
		hint := fmt.Sprintf("see to the runner's PATH, or to hosts.%s.program in runner.toml", host)
		return obstacle(noProgram, hint, "the runner on %s does not find the program for %s", s.runner.Name, host)
	}
	return nil
}

func isPresent(runner *query.Runner, now time.Time) bool {
	return runner != nil && !runner.HasLeft && now.Sub(runner.SeenAt) < runnerSilence
}

func (s standing) policy(c call) (obstacles []Obstacle) {
	if s.workspace.WakesPaused {
		obstacles = obstacle("paused", "sinaris workspace set wakes=on", "wakes are paused in this workspace")
	}
	if !c.isAllowed && s.runner != nil {
		const hint = "its owner can add them to wakers in runner.toml, or open the session"
		obstacles = append(obstacles, obstacle("not_allowed", hint, "the runner on %s does not let the sender wake its sessions", s.runner.Name)...)
	}
	return obstacles
}

// streak returns how many wakes in a row have come to nothing, with no one stepping in since.
func (s standing) streak(c call) int32 {
	if !s.isSilentSinceWake() || c.insists || (c.isFreshFromPerson && !s.isLost()) {
		return 0
	}
	return s.last.Streak
}

func (s standing) policyObstacles(c call) []Obstacle {
	streak := s.streak(c)
	if streak == 0 {
		return nil
	}
	alias, resume, reason := s.session.Alias, "sinaris agent resume "+s.session.Alias, s.last.Reason
	backoff := firstBackoff << (2 * (min(streak, streakLimit) - 1))
	switch wait := s.last.EndedAt.Add(backoff).Sub(s.now); {
	case s.isLost():
		hint := "start another session with `sinaris agent launch`; if it has been put back, `" + resume + "`"
		return obstacle("lost", hint, "the conversation of %s is lost: %s", alias, reason)
	case Outcome(*s.last.Outcome) == Stopped:
		return obstacle(string(Stopped), resume, "%s stopped %s, so only a person wakes it again", s.last.StoppedBy, alias)
	case streak >= streakLimit:
		return obstacle(held, resume, "waking %s does not work, so it waits for a person: %s", alias, reason)
	case wait > 0:
		return obstacle("backoff", resume, "%s is not woken again for %s, since its last wake came to nothing: %s", alias, wait.Round(time.Second), reason)
	}
	return nil
}

func (s standing) isLost() bool {
	return s.isSilentSinceWake() && Outcome(*s.last.Outcome) == Lost
}

func (s standing) budgets() (obstacles []Obstacle) {
	b, alias := s.workspace.Budget, s.session.Alias
	const hourly, daily, priced = "%s has had %s of its wakes in the last hour", "%s has used %s tokens in the last day", "%s has cost $%s in the last day"
	for _, budget := range []struct {
		key, who, words string
		used, limit     float64
	}{
		{"session_wakes", alias, hourly, float64(s.own.wakes), float64(b.SessionWakes)},
		{"session_tokens", alias, daily, float64(s.own.tokens), float64(b.SessionTokens)},
		{"session_cost", alias, priced, s.own.cost, b.SessionCost},
		{"workspace_wakes", "the workspace", hourly, float64(s.all.wakes), float64(b.WorkspaceWakes)},
		{"workspace_tokens", "the workspace", daily, float64(s.all.tokens), float64(b.WorkspaceTokens)},
		{"workspace_cost", "the workspace", priced, s.all.cost, b.WorkspaceCost},
	} {
		if budget.limit > 0 && budget.used >= budget.limit {
			used := fmt.Sprintf(budget.words, budget.who, humanize.Commaf(math.Round(budget.used*1e4)/1e4))
			message := fmt.Sprintf("%s, and %s is %s", used, budget.key, humanize.Commaf(budget.limit))
			raise := Raise{budget.key, int64(math.Ceil(2 * budget.used))}
			command := fmt.Sprintf("sinaris workspace set %s=%d", raise.Key, raise.To)
			obstacles = append(obstacles, Obstacle{budgetSpent, message, "wait, or raise it: `" + command + "`", command, &raise})
		}
	}
	return obstacles
}

func (o Obstacle) refusal() error {
	code := domain.NotReady
	if o.Code == budgetSpent {
		code = domain.BudgetExhausted
	}
	return domain.Errorf(code, "%s", o.Message).Next("%s", o.Hint)
}
