// Package portable turns a workspace's rows into records that another Hub can take in, and back.
//
// The list of kinds is the format. A migration that renames or adds a column must keep each kind's fields as they are, through
// its out and in, or else start a new version of the format and convert the old. No record names a user, since users belong
// to a Hub: whoever imports stands in for them all.
package portable

import (
	"slices"
	"strings"
)

// Kind is one type of record. In its SQL, me has the workspace and the user who acts.
type Kind struct {
	Name  string
	Table string
	// fields are a record's, and by default each is the column of that name.
	fields string
	// added gives the version of the format in which a field came, if that was not the first. An earlier record has it as null.
	added map[string]int
	// order makes an export the same every time.
	order string
	// where, if set, picks the rows that are exported. source stands in for the table there.
	where, source string
	// out gives a field from a row t, and in gives a column from a record r, which is also there as JSON in s.data.
	out, in map[string]string
	// statement, if set, takes the place of the insert. It reads the records from given.
	statement, onConflict string
}

// Fields returns the names of those that a record has.
func (k Kind) Fields() []string {
	return strings.Fields(k.fields)
}

// FieldsIn returns the names of those that a record has in a version of the format.
func (k Kind) FieldsIn(version int) []string {
	return slices.DeleteFunc(k.Fields(), func(field string) bool { return k.added[field] > version })
}

const (
	importer    = "me.user_id"
	isImporters = "(s.data ->> 'host' is null and lower(s.data ->> 'alias') = (select lower(u.name) from users u where u.id = me.user_id))"
	settings    = "lease_ms context_snapshots require_design review review_limit attempt_limit wakes wake_depth session_wakes workspace_wakes " +
		"session_tokens workspace_tokens session_cost workspace_cost"
)

// Kinds returns them in an order in which each refers only to itself and to earlier ones.
func Kinds() []Kind {
	return slices.Concat(settingKinds(), planKinds(), taskKinds(), evaluatorKinds(), knowledgeKinds(), channelKinds())
}

func settingKinds() []Kind {
	columns := strings.Join(strings.Fields(settings), ", ")
	return []Kind{
		{
			Name: "settings", Table: "workspaces", fields: settings, order: "id", source: "(select id as workspace_id, * from workspaces)",
			statement: "update workspaces set (" + columns + ") = (select " + columns + " from given) from me where id = me.workspace_id",
		},
		{Name: "chain", Table: "approval_chains", fields: "kind roles people authors_count", order: "kind", onConflict: "do nothing"},
		{
			Name: "counter", Table: "counters", fields: "name value", order: `name collate "C"`, where: "value > 0 and name <> 'webhook'",
			onConflict: "(workspace_id, name) do update set value = greatest(counters.value, excluded.value)",
		},
	}
}

func planKinds() []Kind {
	return []Kind{
		{Name: "document", Table: "documents", fields: "kind key revision", order: `kind, key collate "C"`},
		{
			Name: "revision", Table: "revisions", order: `kind, key collate "C", number`,
			fields: "kind key number title paths contents digest author author_kind created_at",
		},
		{
			Name: "proposal", Table: "proposals", order: "id",
			fields: "id key title summary context_action actions milestone_key rejection rejected_at guide_revision created_at",
		},
		{Name: "milestone", Table: "milestones", fields: "id key title description source proposal_id revision created_at", order: "id"},
		{Name: "phase", Table: "phases", fields: "id key title milestone_id proposal_id position pinned created_at", order: "id"},
		{Name: "journey", Table: "journeys", fields: "id key title revision path required milestone_id checkpoints disabled created_at", order: "id"},
	}
}

func taskKinds() []Kind {
	return []Kind{
		{
			// A user has one session as a person, which goes by their name. No lease is carried over.
			Name: "session", Table: "sessions", fields: "id alias host created_at", order: "id",
			in: map[string]string{"user_id": importer, "renewed_at": "r.created_at", "kind": "case when " + isImporters + " then 'person' else 'agent' end"},
		},
		{
			Name: "task", Table: "tasks", order: "id", in: map[string]string{"author_id": importer},
			fields: "id title body status priority parent_id criteria paths labels external_id author_session_id phase_id key known_text owner_id " +
				"reserved_for reserved_at mends_id attempt revision created_at updated_at status_changed_at",
		},
		{Name: "dependency", Table: "dependencies", fields: "task_id depends_on_id", order: "task_id, depends_on_id"},
		{
			Name: "task_source", Table: "task_sources", fields: "task_id format external_id digest source_updated_at task_revision", order: "task_id, format",
			out: map[string]string{"digest": "encode(t.digest, 'hex')"}, in: map[string]string{"digest": "decode(s.data ->> 'digest', 'hex')"},
		},
		{Name: "task_design", Table: "task_designs", fields: "task_id design", order: "task_id"},
		{Name: "task_file", Table: "task_files", fields: "task_id path completed_at", order: "task_id, path"},
		{
			Name: "attempt", Table: "attempts", order: "task_id, number",
			fields: "task_id number session_id started_at ended_at outcome message unblocked guide_revision proposal_revision design_revision " +
				"checkpoint change review",
		},
		{Name: "diff", Table: "attempt_diffs", fields: "task_id attempt diff", order: "task_id, attempt"},
		{
			Name: "proof", Table: "proofs", order: "id",
			fields: "task_id command purpose waiver exit_status timed_out duration_ms output commit fingerprint author is_current created_at doubts",
			added:  map[string]int{"doubts": 2}, in: map[string]string{"doubts": "coalesce(r.doubts, '[]')"},
		},
		{
			Name: "decision", Table: "decisions", order: "id",
			fields: "id kind status question options recommendation stage task_id phase_id proposal_id journey_id asked_by asker_id answer allowed " +
				"answered_by relayed act created_at answered_at dispute",
			added: map[string]int{"dispute": 2},
		},
		{
			Name: "context_change", Table: "context_changes", order: "proposal_id, action, milestone_id, guide_revision, decision_id",
			fields: "proposal_id action milestone_id guide_revision decision_id created_at",
		},
	}
}

func evaluatorKinds() []Kind {
	return []Kind{
		{
			Name: "journey_run", Table: "journey_runs", order: "id", in: map[string]string{"user_id": importer},
			fields: "id journey_id revision status has_failed commit branch is_dirty fingerprint checkpoints author session_id started_at touched_at " +
				"ended_at decided_at",
		},
		{
			Name: "evidence", Table: "evidence", fields: "id run_id checkpoint name media_type content author created_at", order: "id",
			out: map[string]string{"content": `translate(encode(t.content, 'base64'), E'\n', '')`},
			in:  map[string]string{"content": "decode(s.data ->> 'content', 'base64')"},
		},
		{
			Name: "journey_waiver", Table: "journey_waivers", fields: "journey_id fingerprint revision reason author created_at",
			order: `journey_id, fingerprint collate "C"`,
		},
		{Name: "journey_repair", Table: "journey_repairs", fields: "journey_id checkpoint task_id", order: `journey_id, checkpoint collate "C"`},
		{Name: "reported_content", Table: "reported_contents", fields: "commit branch is_dirty fingerprint author reported_at", order: "reported_at"},
	}
}

func knowledgeKinds() []Kind {
	return []Kind{
		{
			Name: "memory", Table: "memories", fields: "id body source task_id files digests author author_kind created_at", order: "id",
			in: map[string]string{"words": "memory_words(r.body, r.files)"},
		},
		{Name: "memory_vector", Table: "memory_vectors", fields: "memory_id model embedding", order: `memory_id, model collate "C"`},
		{Name: "usage", Table: "usages", fields: "session_id task_id input_tokens output_tokens cached_tokens cost_usd created_at", order: "id"},
		{
			Name: "pipeline_run", Table: "pipeline_runs", order: "id",
			fields: "id pipeline goal task_id session_id status failure turn patch diff risk created_at touched_at",
		},
		{Name: "pipeline_step", Table: "pipeline_steps", fields: "run_id key position step", order: "run_id, position"},
	}
}

func channelKinds() []Kind {
	return []Kind{
		{
			// A person is a participant for being a member, and one from elsewhere is retired until they join.
			Name: "participant", Table: "participants", fields: "id key kind name former_names retired", order: "id", onConflict: "do nothing",
			where: `t.kind <> 'human' or t.id in (
				select x.participant_id from subscriptions x where x.workspace_id = me.workspace_id
				union all select x.author_id from entries x where x.workspace_id = me.workspace_id
				union all select x.owner_id from channels x where x.workspace_id = me.workspace_id
				union all select x.waits_on from channel_states x where x.workspace_id = me.workspace_id)`,
			out: map[string]string{"retired": "t.retired and t.kind <> 'human'"},
			in:  map[string]string{"retired": "r.retired or r.kind = 'human'", "registrar_id": importer, "created_at": "now()"},
		},
		{
			// Its anchor and its counts are set once its entries are in.
			Name: "channel", Table: "channels", fields: "id handle subject owner_id anchor_id title purpose lifecycle refs moved_at created_at", order: "id",
			in: map[string]string{"anchor_id": "null::uuid"},
		},
		{Name: "channel_name", Table: "channel_names", fields: "name is_key channel_id", order: `name collate "C"`},
		{
			Name: "entry", Table: "entries", order: "channel_id, seq",
			fields: "id channel_id seq author_id type is_message parent root body data refs tags mentions erased created_at recorded_at",
		},
		{Name: "entry_mark", Table: "entry_marks", fields: "channel_id seq edit_seq tags pinned retracted", order: "channel_id, seq"},
		{Name: "subscription", Table: "subscriptions", fields: "participant_id channel_id read_seq seen has_left", order: "participant_id, channel_id"},
		{Name: "channel_state", Table: "channel_states", fields: "channel_id key kind is_open waits_on about value seq", order: `channel_id, key collate "C"`},
		{Name: "channel_view", Table: "channel_views", fields: "channel_id name filter", order: `channel_id, name collate "C"`},
		{
			// They follow those that the workspace has. Through the outbox, they would hold up every other workspace's.
			in:   map[string]string{"seq": "(select coalesce(max(e.seq), 0) from events e where e.workspace_id = $1) + row_number() over (order by s.place)"},
			Name: "event", Table: "events", fields: "type task_id subject actor summary data at", order: "is_pending, place",
			source: `(select false as is_pending, seq as place, workspace_id, type, task_id, subject, actor, summary, data, at from events
				union all select true, id, workspace_id, type, task_id, subject, actor, summary, data, at from outbox)`,
			where: "split_part(type, '.', 1) not in ('workspace', 'member', 'webhook', 'billing', 'checks')",
		},
	}
}
