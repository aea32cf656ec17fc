package index

import (
	"cmp"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the size of the largest file that is read.
const MaxFileBytes = 1 << 20

// Skip is why a file is left out. Its zero value is for one that is not.
type Skip uint8

// The reasons.
const (
	binaryFile Skip = iota + 1
	generatedFile
	SecretFile
	largeFile
	linkFile
	unreadableFile
)

func (s Skip) String() string {
	return [...]string{"", "binary", "generated", "secret", "large", "link", "unreadable"}[s]
}

// The patterns are for a file's name, in lower case.
var (
	secretNames = strings.Fields(`.env .env.* *.env .envrc .netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .dockercfg
		id_rsa* id_dsa* id_ecdsa* id_ed25519* *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.kdbx *.ppk *.gpg
		*.tfstate *.tfstate.* *.tfvars kubeconfig credentials credentials.json secret*.json secret*.y*ml secret*.toml service-account*.json`)
	generatedNames = strings.Fields(`*.lock *.lockb *-lock.json *-lock.yaml npm-shrinkwrap.json go.sum go.work.sum
		*.min.js *.min.css *.map *.pb.go *_pb2.py *.generated.*`)
	generatedFolders = strings.Fields(`node_modules vendor bower_components site-packages __pycache__`)
)

func skipByPath(file string) Skip {
	name := strings.ToLower(path.Base(file))
	isLike := func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	}
	isVendored := slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return slices.Contains(generatedFolders, folder) })
	// The skills and commands that init installs.
	isOurs := strings.HasPrefix(file, ".") && (strings.Contains(file, "/sinaris-") || strings.Contains(file, "/sx-"))
	switch {
	case slices.ContainsFunc(secretNames, isLike):
		return SecretFile
	case isVendored, isOurs, slices.ContainsFunc(generatedNames, isLike):
		return generatedFile
	}
	return 0
}

func skipByText(text string) Skip {
	const headBytes, minifiedLineBytes = 500, 2000
	head := strings.ToLower(text[:min(len(text), headBytes)])
	firstLine, _, _ := strings.Cut(strings.TrimSpace(head), "\n")
	switch {
	case strings.ContainsRune(text, 0):
		return binaryFile
	case strings.HasPrefix(firstLine, "-----begin") && strings.Contains(firstLine, "private key"), strings.Contains(head, `"private_key": "-----`):
		return SecretFile
	case strings.Contains(head, "@"+"generated"), strings.Contains(head, "generated") && strings.Contains(head, "do not edit"),
		len(text)/(strings.Count(text, "\n")+1) > minifiedLineBytes:
		return generatedFile
	}
	return 0
}

// SkipOf returns why a file with this path and text would be left out.
func SkipOf(name, text string) Skip {
	byPath, byText := skipByPath(name), skipByText(text)
	switch {
	case byText == SecretFile:
		return byText
	case len(text) > MaxFileBytes:
		return cmp.Or(byPath, largeFile)
	}
	return cmp.Or(byPath, byText)
}

// readText is the one way by which the index reads a file, so that nothing which is left out can be shown or sent.
// The caller sees to it that git does not ignore the file.
func readText(root *os.Root, name string) (string, Skip) {
	if skipped := skipByPath(name); skipped != 0 {
		return "", skipped
	}
	for part := name; part != "." && part != "/"; part = path.Dir(part) {
		switch info, err := root.Lstat(part); {
		case err != nil:
			return "", unreadableFile
		case !info.Mode().IsRegular() && !info.IsDir():
			return "", linkFile
		case info.Size() > MaxFileBytes && part == name:
			return "", largeFile
		}
	}
	file, err := root.Open(name)
	if err != nil {
		return "", unreadableFile
	}
	defer file.Close()
	content, err := io.ReadAll(transform.NewReader(io.LimitReader(file, MaxFileBytes), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return "", unreadableFile
	}
	text := string(content)
	if skipped := skipByText(text); skipped != 0 {
		return "", skipped
	}
	return text, 0
}
