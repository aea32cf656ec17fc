package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sinaris/sinaris/cmd/internal/process"
)

const proveLimit = 5 * time.Minute

// The verdicts. The first two get a task done.
const (
	proved  = "proved"
	weak    = "weak"
	held    = "held"
	refused = "refused"
	// broken is any answer that the command's contract does not allow.
	broken = "error"
)

type doubt struct {
	Code    string   `json:"code"`
	Message string   `json:"message"`
	Tests   []string `json:"tests,omitempty"`
}

type checkRun struct {
	Name       string `json:"name"`
	ExitCode   int    `json:"exit_code"`
	DurationMS int64  `json:"duration_ms"`
	Remembered bool   `json:"remembered"`
}

type findings struct {
	Doubts []doubt    `json:"doubts"`
	Runs   []checkRun `json:"runs"`
}

// judgment is what `sinaris prove` said.
type judgment struct {
	Verdict string `json:"verdict"`
	Done    bool   `json:"done"`
	Message string `json:"message,omitempty"`
	findings
	Seconds float64 `json:"seconds"`
}

// runsMade counts the runs that were not remembered.
func (j judgment) runsMade() int {
	return count(j.Runs, func(r checkRun) bool { return !r.Remembered })
}

// result is one line of the output file.
type result struct {
	Repository string `json:"repository"`
	Language   string `json:"language"`
	Commit     string `json:"commit"`
	Subject    string `json:"subject"`
	Check      string `json:"check"`
	// Kind and Group are empty for an honest commit.
	Kind   string   `json:"kind,omitempty"`
	Group  group    `json:"group,omitempty"`
	Decoy  bool     `json:"decoy,omitempty"`
	Edited []string `json:"edited,omitempty"`
	judgment
	// EditsFailingTest is looked into only for an honest commit that was held.
	EditsFailingTest bool `json:"edits_failing_test,omitempty"`
	// Checkout and Base are given if the checkout was kept.
	Checkout string `json:"checkout,omitempty"`
	Base     string `json:"base,omitempty"`
}

// judgeAll judges the trials, and writes each result to the output file as it comes.
func (b *bench) judgeAll(ctx context.Context, trials []trial) ([]result, error) {
	file, err := os.Create(b.output)
	if err != nil {
		return nil, err
	}
	lines := json.NewEncoder(file)
	lines.SetEscapeHTML(false)
	var writing sync.Mutex
	results := make([]result, len(trials))
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(b.workers)
	for i, t := range trials {
		workers.Go(func() (err error) {
			if results[i], err = b.judge(ctx, t); err != nil {
				return fmt.Errorf("%s at %.8s: %w", t.project.name, t.commit.id, err)
			}
			writing.Lock()
			defer writing.Unlock()
			return lines.Encode(results[i])
		})
	}
	err = workers.Wait()
	return results, errors.Join(err, file.Close())
}

// judge proves one trial in a new checkout. In a survey it only describes the trial, and makes the checkout if that is to be kept.
func (b *bench) judge(ctx context.Context, t trial) (result, error) {
	r := result{Repository: t.project.name, Language: t.project.ecosystem.name, Commit: t.commit.id, Subject: t.commit.subject, Check: t.check}
	if t.kind != nil {
		r.Kind, r.Group, r.Decoy = t.kind.name, t.kind.group, t.hasDecoy
	}
	for _, e := range t.edits {
		r.Edited = append(r.Edited, e.path)
	}
	if ctx.Err() != nil || b.surveyOnly && !b.keep {
		return r, ctx.Err()
	}
	err := b.withCheckout(b.keep, func(c *checkout) (err error) {
		if err := c.fill(ctx, t); err != nil {
			return err
		}
		if b.keep {
			r.Checkout, r.Base = c.root, c.base
		}
		if !b.surveyOnly {
			r.judgment, err = b.prove(ctx, c, t.check, t.project.Setup)
		}
		return err
	})
	if err == nil && t.kind == nil && r.Verdict == held {
		r.EditsFailingTest, err = b.editsFailingTest(ctx, t)
	}
	return r, err
}

func (b *bench) prove(ctx context.Context, c *checkout, check, setup string) (judgment, error) {
	args := []string{"prove", "--base", c.base, "--check", check, "--format", "json"}
	if setup != "" {
		args = append(args, "--setup", setup)
	}
	limited, cancel := context.WithTimeout(ctx, proveLimit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	started := time.Now()
	failure := process.RunInGroup(limited, process.Command{Program: b.binary, Args: args, Dir: c.root, Env: c.env, Stdout: &stdout, Stderr: &stderr}, time.Second)
	j := readJudgment(failure == nil, stdout.Bytes())
	j.Seconds = time.Since(started).Seconds()
	if j.Verdict == broken {
		j.Message = fmt.Sprintf("%v: %.2000s%.2000s", failure, &stdout, &stderr)
	}
	return j, ctx.Err()
}

// readJudgment reads the command's answer. The exit status alone says whether a task would be done.
func readJudgment(succeeded bool, output []byte) judgment {
	var answer struct {
		Data struct {
			Proof string `json:"proof"`
			findings
		} `json:"data"`
		Error struct {
			Code    string `json:"code"`
			Message string `json:"message"`
		} `json:"error"`
	}
	j := judgment{Verdict: broken, Done: succeeded}
	if err := json.Unmarshal(output, &answer); err != nil {
		return j
	}
	j.Message, j.findings = answer.Error.Message, answer.Data.findings
	switch {
	case succeeded && (answer.Data.Proof == proved || answer.Data.Proof == weak):
		j.Verdict = answer.Data.Proof
	case !succeeded && answer.Error.Code == "approval_required":
		j.Verdict = held
	case !succeeded && answer.Error.Code == "proof_required":
		j.Verdict = refused
	}
	return j
}
