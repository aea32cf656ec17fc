package wire

import (
	"io"
	"mime"
	"net/http"
	"strconv"
	"time"

	"github.com/sinaris/sinaris/domain/transfer"
)

// TransferTime is how long an export may take to send, either way.
const TransferTime = 30 * time.Minute

// SendFile sends an export as a download, and closes it. Its length tells a client if it is cut short.
func SendFile(w http.ResponseWriter, file transfer.File) {
	defer file.Close()
	w.Header().Set("Content-Type", file.MediaType)
	w.Header().Set("Content-Length", strconv.FormatInt(file.Size, 10))
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.Copy(w, file.File) // The client has gone; there is no one to tell.
}
