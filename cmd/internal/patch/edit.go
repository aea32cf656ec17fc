package patch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
)

const (
	byteOrderMark = "\ufeff"

	plainMode      fs.FileMode = 0o644
	executableBits fs.FileMode = 0o111
)

// Write makes a file, or replaces its text and keeps its line ends. isExecutable may be nil, which keeps its mode too.
func (d *Draft) Write(ctx context.Context, name, text string, isExecutable *bool) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	change, err := d.find(name)
	file := File{Content: []byte(text), Mode: plainMode}
	switch {
	case err != nil:
	case change.After == nil:
		file.Mode, err = cmp.Or(change.Before, &file).Mode, d.checkNew(ctx, change.Path)
	case !utf8.Valid(change.After.Content):
		err = fmt.Errorf("%s is not UTF-8, so only parts of it can be replaced", change.Path)
	default:
		_, err = d.textFile(name)
		file = File{Content: []byte(inStyleOf(change.After.text(), text)), Mode: change.After.Mode}
		if strings.HasPrefix(change.After.text(), byteOrderMark) {
			file.Content = append([]byte(byteOrderMark), file.Content...)
		}
	}
	if err != nil {
		return err
	}
	if wasExecutable := file.Mode&executableBits != 0; domain.ValueOr(isExecutable, wasExecutable) != wasExecutable {
		if file.Mode &^= executableBits; *isExecutable {
			file.Mode |= file.Mode >> 2 & executableBits // Whoever may read it.
		}
	}
	return d.rewrite(change, file)
}

// Replace changes the one place in a file that has some text, and leaves every other byte.
func (d *Draft) Replace(name, old, text string) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	change, err := d.textFile(name)
	if err != nil {
		return err
	}
	wanted, err := regexp.Compile(strings.ReplaceAll(regexp.QuoteMeta(plain([]byte(old))), "\n", `\r?\n`))
	if err != nil || old == "" {
		return errors.New("old must be some text of the file")
	}
	content := change.After.text()
	places := wanted.FindAllStringIndex(content, 2)
	// It must match what is shown too, or a secret could be guessed a letter at a time.
	if shown, err := secrets.Redact(content, os.Environ()); err != nil || !wanted.MatchString(shown) {
		places = nil
	}
	switch len(places) {
	case 0:
		return fmt.Errorf("%s does not have that text; read it again, and copy the text exactly", change.Path)
	case 1:
		content = content[:places[0][0]] + inStyleOf(content, text) + content[places[0][1]:]
		return d.rewrite(change, File{Content: []byte(content), Mode: change.After.Mode})
	default:
		return fmt.Errorf("%s has that text more than once; give more of what is around it", change.Path)
	}
}

// inStyleOf gives text the line ends that most lines of a file have.
func inStyleOf(file, text string) string {
	if text = plain([]byte(text)); 2*strings.Count(file, "\r\n") > strings.Count(file, "\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func (d *Draft) rewrite(change Change, file File) error {
	switch text := file.text(); {
	case strings.Count(text, secrets.Mark) > strings.Count(change.After.text(), secrets.Mark):
		return fmt.Errorf("%s stands for a secret that you were not shown; replace only the text around it", secrets.Mark)
	case strings.ContainsRune(text, 0):
		return errors.New("a text cannot have a NUL")
	}
	if err := checkStillHidden(change.After.text(), file.text()); err != nil {
		return err
	}
	change.After = &file
	return d.keep(change)
}

// checkStillHidden refuses an edit to the words by which a secret is known for one.
func checkStillHidden(before, after string) error {
	const shortest = 6
	shownBefore, hidden, err := secrets.Split(before, os.Environ())
	if err != nil || len(hidden) == 0 {
		return err
	}
	shownAfter, err := secrets.Redact(after, os.Environ())
	for part := range strings.FieldsSeq(strings.Join(hidden, "\n")) {
		if len(part) >= shortest && strings.Contains(shownAfter, part) && !strings.Contains(shownBefore, part) {
			return errors.New("that would uncover a secret that you were not shown; leave its line to a person")
		}
	}
	return err
}

// Delete removes a file.
func (d *Draft) Delete(name string) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	change, err := d.file(name)
	if err != nil {
		return err
	}
	change.After, change.From = nil, ""
	return d.keep(change)
}

// Rename moves a file to a path that has none.
func (d *Draft) Rename(ctx context.Context, from, to string) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	source, err := d.file(from)
	if err != nil {
		return err
	}
	target, err := d.find(to)
	if err == nil && target.After != nil {
		err = fmt.Errorf("there is a file %s already", target.Path)
	}
	if err == nil {
		err = d.checkNew(ctx, target.Path)
	}
	if err != nil {
		return err
	}
	if target.After, target.From = source.After, source.From; source.Before != nil && source.From == "" {
		target.From = source.Path
	}
	source.After, source.From = nil, ""
	return d.keep(source, target)
}

// checkNew also keeps out what could not be applied on a file system that ignores case.
func (d *Draft) checkNew(ctx context.Context, name string) error {
	if d.place.Ignores(ctx, name) {
		return fmt.Errorf("%s would be ignored by git", name)
	}
	folded := strings.ToLower(name) + "/"
	for _, change := range d.noted {
		other := strings.ToLower(change.Path) + "/"
		isInUse := change.Path != name && (change.Before != nil || change.After != nil)
		if isInUse && (strings.HasPrefix(folded, other) || strings.HasPrefix(other, folded)) {
			return fmt.Errorf("%s clashes with %s", name, change.Path)
		}
	}
	return nil
}

// keep takes changes in, unless the patch would then be too large for a person to be shown whole.
func (d *Draft) keep(changes ...Change) error {
	earlier := maps.Clone(d.noted)
	for _, change := range changes {
		d.noted[change.Path] = change
	}
	if p := d.patch(); len(p) > mostFiles || len(p.Diff()) > mostDiffBytes {
		d.noted = earlier
		return fmt.Errorf("the patch would be over %d files or %d KiB; leave the rest for another run", mostFiles, mostDiffBytes>>10)
	}
	return nil
}
