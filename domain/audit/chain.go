// Package audit keeps the record of who was given what, and who approved what, as one hash chain for the whole Hub.
//
// An entry is written in the transaction of its act. Its hash covers its own fields and the hash before it, so an entry that is
// edited, removed or moved breaks the chain. Whoever can write to the database can still cut the chain short or make it anew,
// which only a head that was kept elsewhere can show.
package audit

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Entry is one act on the record.
type Entry struct {
	Seq       int64            `json:"seq"`
	At        time.Time        `json:"at"`
	Workspace *uuid.UUID       `json:"workspace" doc:"Null for an act on the Hub itself."`
	UserID    uuid.UUID        `json:"user_id"`
	Actor     string           `json:"actor"`
	ActorKind domain.ActorKind `json:"actor_kind" enum:"person,agent,system"`
	Action    string           `json:"action" doc:"Such as token.created or task.approved."`
	Subject   string           `json:"subject"`
	Summary   string           `json:"summary" doc:"What the actor did, in words that the subject can follow."`
	Details   string           `json:"details" doc:"A JSON object, as the text that was hashed."`
	Hash      string           `json:"hash"`
}

// HashAfter returns the hash that the entry must have if it follows one with the hash previous, which is empty for the first.
func (e Entry) HashAfter(previous string) string {
	workspace := ""
	if e.Workspace != nil {
		workspace = e.Workspace.String()
	}
	// Postgres stores no NUL in text, so no field can pass for two.
	digest := sha256.Sum256([]byte(strings.Join([]string{
		previous, strconv.FormatInt(e.Seq, 10), e.At.UTC().Format(time.RFC3339Nano), workspace, e.UserID.String(),
		e.Actor, string(e.ActorKind), e.Action, e.Subject, e.Summary, e.Details,
	}, "\x00")))
	return hex.EncodeToString(digest[:])
}

// Act is an entry as its writer knows it.
type Act struct {
	Action, Subject, Summary string
	// Details, if set, is a struct that is stored as JSON. It must hold no secret.
	Details any
}

// Record adds an act by the transaction's actor to the chain, if the transaction commits.
func Record(tx *store.Tx, act Act) error {
	if act.Details == nil {
		act.Details = struct{}{}
	}
	details, err := json.Marshal(act.Details)
	entry := Entry{
		At: tx.Now, UserID: tx.Actor.UserID, Actor: tx.Actor.Name(), ActorKind: tx.Actor.Kind,
		Action: act.Action, Subject: act.Subject, Summary: act.Summary, Details: string(details),
	}
	if tx.Actor.Workspace != nil {
		entry.Workspace = &tx.Actor.Workspace.ID
	}
	// The whole Hub takes turns on the chain, so its lock is the last to be taken and the shortest held.
	tx.BeforeCommit(func(ctx context.Context) error { return entry.append(ctx, tx) })
	return err
}

func (e Entry) append(ctx context.Context, tx *store.Tx) error {
	if err := tx.LockAudit(ctx); err != nil {
		return err
	}
	last, err := tx.AuditLast(ctx)
	if err != nil && !db.IsMissing(err) {
		return err
	}
	e.Seq = last.Seq + 1
	return tx.AuditAdd(ctx, query.AuditAddParams{
		Seq: e.Seq, At: e.At, WorkspaceID: e.Workspace, UserID: e.UserID, Actor: e.Actor, ActorKind: string(e.ActorKind),
		Action: e.Action, Subject: e.Subject, Summary: e.Summary, Details: e.Details, Hash: e.HashAfter(last.Hash),
	})
}

func entryOf(row query.AuditEntry) Entry {
	return Entry{
		Seq: row.Seq, At: row.At, Workspace: row.WorkspaceID, UserID: row.UserID, Actor: row.Actor, ActorKind: domain.ActorKind(row.ActorKind),
		Action: row.Action, Subject: row.Subject, Summary: row.Summary, Details: row.Details, Hash: row.Hash,
	}
}
