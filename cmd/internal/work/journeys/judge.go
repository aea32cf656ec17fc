package journeys

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Verdict is a judgment of a checkpoint that no check decides.
type Verdict struct {
	Checkpoint int
	Passed     bool
	Note       string
	// Files are the paths of its evidence.
	Files []string
}

// Record sends a verdict on this checkout's content, after its evidence. Secrets are taken out of its note.
func Record(ctx context.Context, env work.Env, run string, verdict Verdict) (evaluator.RunResult, error) {
	content, err := Content(ctx, env)
	if err != nil {
		return evaluator.RunResult{}, err
	}
	if _, err := Attach(ctx, env, run, verdict.Checkpoint, verdict.Files); err != nil {
		return evaluator.RunResult{}, err
	}
	note, err := secrets.Redact(verdict.Note, os.Environ())
	if err != nil {
		return evaluator.RunResult{}, err
	}
	request := evaluator.RecordRequest{Checkpoint: verdict.Checkpoint, Passed: verdict.Passed, Note: note, Fingerprint: content.Fingerprint}
	return ops.EvaluatorRecord.Call(ctx, env.Hub, run, request)
}

// Attach adds files to a checkpoint as evidence. Secrets are taken out of those that are text.
func Attach(ctx context.Context, env work.Env, run string, checkpoint int, files []string) (evaluator.RunResult, error) {
	var result evaluator.RunResult
	for _, file := range files {
		content, err := readEvidence(file)
		if err != nil {
			return result, err
		}
		request := evaluator.AttachRequest{Checkpoint: checkpoint, Name: filepath.Base(file), Content: content}
		if result, err = ops.EvaluatorAttach.Call(ctx, env.Hub, run, request); err != nil {
			return result, err
		}
	}
	return result, nil
}

func readEvidence(name string) ([]byte, error) {
	content, err := readAtMost(name, domain.MaxEvidenceBytes+1)
	switch {
	case err != nil:
		return nil, domain.Errorf(domain.Invalid, "the evidence cannot be read: %s", err).Next("name a file")
	case len(content) > domain.MaxEvidenceBytes:
		return nil, evaluator.TooLarge(name)
	case evaluator.MediaTypeOf(content) != evaluator.TextType:
		return content, nil
	}
	text, err := secrets.Redact(string(content), os.Environ())
	return []byte(text), err
}

func readAtMost(name string, limit int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}
