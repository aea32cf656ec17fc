package domain

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/google/uuid"
)

// ID is a number that counts from 1 in its workspace. As text it has its kind's prefix.
type ID[Kind idKind] int64

// The kinds of id.
type (
	// TaskID reads T-1.
	TaskID = ID[taskKind]
	// PhaseID reads PH-1.
	PhaseID = ID[phaseKind]
	// MilestoneID reads M-1.
	MilestoneID = ID[milestoneKind]
	// ProposalID reads P-1.
	ProposalID = ID[proposalKind]
	// DecisionID reads D-1.
	DecisionID = ID[decisionKind]
	// JourneyID reads J-1.
	JourneyID = ID[journeyKind]
	// RunID is that of a journey's run, and reads R-1.
	RunID = ID[runKind]
	// ApprovalID reads A-1.
	ApprovalID = ID[approvalKind]
	// WebhookID reads W-1.
	WebhookID = ID[webhookKind]
	// MemoryID reads MEM-1.
	MemoryID = ID[memoryKind]
	// PipelineRunID reads RUN-1.
	PipelineRunID = ID[pipelineRunKind]
)

type (
	idKind          interface{ prefix() string }
	taskKind        struct{}
	phaseKind       struct{}
	milestoneKind   struct{}
	proposalKind    struct{}
	decisionKind    struct{}
	journeyKind     struct{}
	runKind         struct{}
	approvalKind    struct{}
	webhookKind     struct{}
	memoryKind      struct{}
	pipelineRunKind struct{}
)

func (taskKind) prefix() string        { return "T-" }
func (phaseKind) prefix() string       { return "PH-" }
func (milestoneKind) prefix() string   { return "M-" }
func (proposalKind) prefix() string    { return "P-" }
func (decisionKind) prefix() string    { return "D-" }
func (journeyKind) prefix() string     { return "J-" }
func (runKind) prefix() string         { return "R-" }
func (approvalKind) prefix() string    { return "A-" }
func (webhookKind) prefix() string     { return "W-" }
func (memoryKind) prefix() string      { return "MEM-" }
func (pipelineRunKind) prefix() string { return "RUN-" }

// ParseID reads an id of one kind, in either case. It returns 0 for any other text.
func ParseID[T ID[Kind], Kind idKind](text string) T {
	var kind Kind
	digits, hasPrefix := strings.CutPrefix(strings.ToUpper(strings.TrimSpace(text)), kind.prefix())
	number, err := strconv.ParseUint(digits, 10, 63)
	if !hasPrefix || err != nil {
		return 0
	}
	return T(number)
}

// ParseTaskID reads T-12, t-12 or 12.
func ParseTaskID(text string) (TaskID, bool) {
	id := max(ParseID[TaskID](text), ParseID[TaskID]("T-"+text))
	return id, id != 0
}

func (id ID[Kind]) String() string {
	var kind Kind
	return kind.prefix() + strconv.FormatInt(int64(id), 10)
}

// MarshalText implements [encoding.TextMarshaler].
func (id ID[Kind]) MarshalText() ([]byte, error) {
	return []byte(id.String()), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (id *ID[Kind]) UnmarshalText(text []byte) error {
	if *id = ParseID[ID[Kind]](string(text)); *id == 0 {
		return fmt.Errorf("%q is not an id such as %s", text, ID[Kind](12))
	}
	return nil
}

// Numbers returns ids as queries take them.
func Numbers[Kind idKind](ids []ID[Kind]) []int64 {
	return Map(ids, func(id ID[Kind]) int64 { return int64(id) })
}

// TaskIDs is the reverse of [Numbers], for tasks.
func TaskIDs(numbers []int64) []TaskID {
	return Map(numbers, func(number int64) TaskID { return TaskID(number) })
}

// JoinIDs writes ids with separator between them.
func JoinIDs[Kind idKind](ids []ID[Kind], separator string) string {
	return strings.Join(Map(ids, ID[Kind].String), separator)
}

// NewID returns a UUIDv7, so ids sort by age.
func NewID() uuid.UUID {
	return uuid.Must(uuid.NewV7()) // It fails only if crypto/rand does, which never returns an error.
}
