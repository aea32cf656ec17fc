package runner

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
)

const exportTimeout = time.Minute

// openTranscript opens a conversation in its host's folder, or has OpenCode export it from its database.
func (s Settings) openTranscript(ctx context.Context, c activation.Conversation, folder string, env []string) (*os.File, error) {
	if c.Host != agent.OpenCode || !hosts.IsConversationID(c.Host, c.ID) {
		return hosts.OpenTranscript(c.Host, c.ID)
	}
	program, err := s.program(c.Host)
	if err != nil {
		return nil, err
	}
	// It exits without waiting for a pipe to drain. The file has no name, so it goes when it is closed.
	file, err := os.CreateTemp("", "sinaris-")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, exportTimeout)
	defer cancel()
	var stderr head
	export := process.Command{
		Program: program, Args: []string{"export", c.ID},
		Dir: folder, Env: slices.Concat(env, []string{"PWD=" + folder}),
		Stdout: file, Stderr: &stderr,
	}
	if err = os.Remove(file.Name()); err == nil {
		err = process.RunInGroup(ctx, export, hostGrace)
	}
	if err == nil {
		_, err = file.Seek(0, 0)
		return file, err
	}
	defer file.Close()
	if hosts.SaysUnknown(c.Host, stderr.String()) {
		return nil, hosts.ErrNoTranscript
	}
	return nil, fmt.Errorf("opencode export: %w: %s", err, stderr.String())
}

// readTranscript answers an order, newest line first. It holds only one page at a time, however long the conversation.
func (s Settings) readTranscript(ctx context.Context, order activation.TranscriptOrder, checkouts []Checkout, env []string) ([]activation.Line, error) {
	c := order.Conversation
	folder := c.Folder
	if _, err := os.Stat(folder); err != nil && len(checkouts) > 0 && worktree.IsTree(folder) {
		folder = checkouts[0].Root // Its task's worktree has been landed and removed.
	}
	if _, err := Holding(checkouts, folder); err != nil {
		return nil, err
	}
	transcript, err := s.openTranscript(ctx, c, folder, env)
	if err != nil {
		return nil, err
	}
	defer transcript.Close()

	var lines []activation.Line
	size := min(max(order.Size, 1), domain.MaxPageSize+1)
	err = hosts.ReadTranscript(c.Host, transcript, func(line activation.Line) {
		if order.Before <= 0 || line.Number < order.Before {
			line.Text = domain.Head(line.Text, keptBytes)
			lines = append(lines[max(len(lines)+1-size, 0):], line)
		}
	})
	for i := 0; i < len(lines) && err == nil; i++ {
		lines[i].Text, err = safe(lines[i].Text)
		lines[i].Text, lines[i].Cut = domain.Head(lines[i].Text, activation.MaxLineBytes), len(lines[i].Text) > activation.MaxLineBytes
	}
	slices.Reverse(lines)
	return lines, err
}

// safe returns text as it may leave the machine. Cut it afterwards, so that no secret is split and then missed.
func safe(text string) (string, error) {
	return secrets.Redact(ansi.Strip(domain.Storable(text)), os.Environ())
}
