package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
)

// ReceiptLifetime is how long a request can be repeated and still get its first answer.
const ReceiptLifetime = 24 * time.Hour

var errRepeated = errors.New("the request was already carried out")

// Request identifies one attempt to write, across its retries.
//
// A repeat is not looked for up front. It runs like any request, and ends in a refusal or collides
// with the first one's receipt. Either rolls it back, so the usual case costs a single insert.
type Request struct {
	// Key is the caller's idempotency key.
	Key string
	// Digest tells a true repeat from another request under the same key.
	Digest []byte
}

type requestKey struct{}

// WithRequest makes writes under the returned context idempotent. An empty key turns that off.
func WithRequest(ctx context.Context, request Request) context.Context {
	return context.WithValue(ctx, requestKey{}, request)
}

// WithContent adds the digest of a body that was too large to be read before the request was made idempotent.
func WithContent(ctx context.Context, digest []byte) context.Context {
	request, _ := requestOf(ctx)
	request.Digest = slices.Concat(request.Digest, digest)
	return WithRequest(ctx, request)
}

// NeedsReceipt reports whether a write under ctx must go through [Write], to be repeatable.
func NeedsReceipt(ctx context.Context) bool {
	_, keyed := requestOf(ctx)
	return keyed
}

func requestOf(ctx context.Context) (Request, bool) {
	request, _ := ctx.Value(requestKey{}).(Request)
	return request, request.Key != ""
}

func (r Request) keepReceipt(ctx context.Context, tx *Tx, result any) error {
	response, err := json.Marshal(result)
	if err != nil {
		return err
	}
	params := query.ReceiptCreateParams{UserID: tx.Actor.UserID, Key: r.Key, RequestDigest: r.Digest, Response: response, Now: tx.Now}
	if tx.Actor.Workspace != nil {
		params.WorkspaceID = &tx.Actor.Workspace.ID
	}
	inserted, err := tx.ReceiptCreate(ctx, params)
	if err == nil && inserted == 0 {
		return errRepeated
	}
	return err
}

// replay reads the request's first answer into result. If it has none, failure stands.
func (r Request) replay(ctx context.Context, tx *Tx, failure error, result any) error {
	receipt, err := tx.ReceiptGet(ctx, tx.Actor.UserID, r.Key)
	switch {
	case db.IsMissing(err):
		return failure
	case err != nil:
		return err
	case !bytes.Equal(receipt.RequestDigest, r.Digest):
		return domain.Errorf(domain.IDConflict, "this idempotency key was already used for a different request").
			Next("use a new key for each request, and the same one only to retry it")
	case string(receipt.Response) == "null":
		return domain.Errorf(domain.Gone, "this request was carried out, and its answer held an entry that has been erased").Next("do not repeat it")
	}
	return json.Unmarshal(receipt.Response, result)
}

// PruneReceipts deletes the receipts that have outlived [ReceiptLifetime].
func PruneReceipts(ctx context.Context, tx *Tx) error {
	return tx.ReceiptPrune(ctx, tx.Now.Add(-ReceiptLifetime))
}

// ForgetAnswers blanks the stored answers whose JSON holds some text, so that repeating a request cannot bring back what has been erased.
func (tx *Tx) ForgetAnswers(ctx context.Context, text string) error {
	return tx.ReceiptForget(ctx, text)
}
