package channel

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
)

const (
	ownStore     = "sinaris"
	maxKeyLength = 300
)

var (
	storeForm  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z][a-z0-9.-]*$`) })
	ownIDForm  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:sinaris:)?(T|P|PH|M|J|D)-(\d{1,18})$`) })
	idSpace, _ = uuid.Parse("0199a6c4-5b1e-5c3a-9d2f-6e7c8b9a0d1e")
)

// Subject is what a channel is about.
type Subject struct {
	// Store is where the subject lives, such as "gh"; "sinaris" for our own.
	Store string
	// NativeID is the subject's id there.
	NativeID string
}

// Own returns the subject for one of our own ids, such as T-12.
func Own(id string) Subject {
	return Subject{Store: ownStore, NativeID: id}
}

func (s Subject) String() string {
	return s.Store + ":" + s.NativeID
}

// ChannelID returns the id of the channel that is opened under the subject.
func (s Subject) ChannelID() uuid.UUID {
	return deriveID("subject:" + s.String())
}

func deriveID(name string) uuid.UUID {
	return uuid.NewSHA1(idSpace, []byte(name))
}

// checkKey refuses what is not STORE:NATIVE_ID in some other store.
func checkKey(field, key string) error {
	if err := domain.CheckText(field, key, maxKeyLength); err != nil {
		return err
	}
	store, id, _ := strings.Cut(key, ":")
	if !storeForm().MatchString(store) || id == "" || strings.ContainsFunc(id, isBlankOrControl) || store == ownStore {
		return domain.Errorf(domain.Invalid, "%q is not a %s", key, field).
			Next("write STORE:ID, with the store in lower case and no spaces, such as gh:owner/repo#12").With(domain.Details{Field: field})
	}
	return nil
}

func isBlankOrControl(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r)
}

// ownID is a task, a decision or a part of the plan.
type ownID struct {
	prefix string
	number int64
}

func parseOwnID(text string) (id ownID, isOwn bool) {
	match := ownIDForm().FindStringSubmatch(text)
	if match == nil {
		return id, false
	}
	number, _ := strconv.ParseInt(match[2], 10, 64) // It has at most 18 digits.
	return ownID{strings.ToUpper(match[1]), number}, true
}

func (id ownID) String() string {
	return id.prefix + "-" + strconv.FormatInt(id.number, 10)
}

// handleFrom returns the handle that is nearest to text.
func handleFrom(text string) string {
	handle := strings.TrimLeft(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || strings.ContainsRune("._/:-", r) {
			return r
		}
		return '-'
	}, text), "._/:-")
	_, isOwn := parseOwnID(handle)
	if handle == "" || isOwn || uuid.Validate(handle) == nil || strings.HasPrefix(handle, ownStore+":") {
		return "channel-" + handle
	}
	return handle
}

func checkHandle(handle string) error {
	if err := domain.CheckText("handle", handle, maxKeyLength); err != nil || handle == handleFrom(handle) {
		return err
	}
	return domain.Errorf(domain.Invalid, "%q cannot be a handle", handle).
		Next("use letters, digits and ._/:- with a letter or digit first, and neither a UUID nor an id such as T-12").With(domain.Details{Field: "handle"})
}

// checkWords is for names that stand in a list with commas: types, tags, kinds and keys.
func checkWords(field string, words ...string) error {
	for _, word := range words {
		if err := domain.RequireText(field, word, domain.MaxNameLength); err != nil {
			return err
		}
		if strings.ContainsFunc(word, isBlankOrControl) || strings.ContainsAny(word, ",*") {
			return domain.Errorf(domain.Invalid, "the %s %q has a space, a comma or a star", field, word).Next("write it as one word").With(domain.Details{Field: field})
		}
	}
	return domain.CheckCount(field+"s", len(words), domain.MaxListLength)
}
