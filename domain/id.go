package domain

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/google/uuid"
)

// TaskID is a task's number in its workspace. As text it is T-12.
type TaskID int64

// ParseTaskID reads T-12, t-12 or 12.
func ParseTaskID(text string) (TaskID, bool) {
	number, err := strconv.ParseUint(strings.TrimPrefix(strings.ToUpper(text), "T-"), 10, 63)
	return TaskID(number), err == nil && number > 0
}

func (id TaskID) String() string {
	return "T-" + strconv.FormatInt(int64(id), 10)
}

// MarshalText implements [encoding.TextMarshaler].
func (id TaskID) MarshalText() ([]byte, error) {
	return []byte(id.String()), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (id *TaskID) UnmarshalText(text []byte) error {
	parsed, ok := ParseTaskID(string(text))
	if !ok {
		return fmt.Errorf("%q is not a task id such as T-12", text)
	}
	*id = parsed
	return nil
}

// JoinTaskIDs writes ids with separator between them.
func JoinTaskIDs(ids []TaskID, separator string) string {
	return strings.Join(Map(ids, TaskID.String), separator)
}

// NewID returns a UUIDv7, so ids sort by age.
func NewID() uuid.UUID {
	return uuid.Must(uuid.NewV7()) // It fails only if crypto/rand does, which never returns an error.
}
