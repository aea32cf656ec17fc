package pipeline

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/planfiles"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
)

// CopyRequest says what to copy into a checkout, to be edited there.
type CopyRequest struct {
	Name string
	// From is the original's name. By default it is Name, or else "standard".
	From string
	// IsSpecialist chooses the specialist, where a pipeline has the same name.
	IsSpecialist bool
}

// Copy writes a pipeline or a specialist of the library into a checkout's .sinaris folder, and returns its path.
func (l Library) Copy(root string, request CopyRequest) (path string, err error) {
	candidates := []string{request.Name, "standard"}
	if request.From != "" {
		candidates = []string{strings.ToLower(request.From)}
	}
	for _, candidate := range candidates {
		if text := l.pipelines[candidate].Text; text != "" && !request.IsSpecialist {
			return createFile(root, ".sinaris/pipelines/"+request.Name+".toml", text)
		}
		if text := l.specialists[candidate].Text; text != "" {
			return createFile(root, ".sinaris/specialists/"+request.Name+".md", text)
		}
	}
	return "", domain.Errorf(domain.NotFound, "there is no %.100q to copy", candidates[0]).
		Next("give --from one of `sinaris pipeline list` or `sinaris pipeline specialists`")
}

func createFile(root, path, text string) (string, error) {
	if _, err := os.Lstat(filepath.Join(root, path)); err == nil {
		return "", domain.Errorf(domain.IDConflict, "%s is there already", path).Next("edit it, or give another name")
	}
	return path, planfiles.Checkout(root).Create(document.File{Path: path, Content: text})
}
