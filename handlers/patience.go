package handlers

import (
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

// usualPatience is how long a client may take over a request's body, or leave an answer unread.
const usualPatience = 30 * time.Second

// dropSlowClients also covers a body that no handler reads, which the server would otherwise wait out. A route that
// takes a large body sets a deadline of its own, as a socket does. A writer that has no deadlines has no slow clients.
func dropSlowClients(patience time.Duration) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.ContentLength != 0 {
				_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(patience))
			}
			if websocket.IsWebSocketUpgrade(r) && strings.HasSuffix(r.URL.Path, "/ws") {
				next.ServeHTTP(w, r)
				return
			}
			next.ServeHTTP(impatientWriter{w, patience}, r)
		})
	}
}

type impatientWriter struct {
	http.ResponseWriter
	patience time.Duration
}

func (w impatientWriter) Write(content []byte) (int, error) {
	// The server may first wait out the request's body.
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(2 * w.patience))
	return w.ResponseWriter.Write(content)
}

func (w impatientWriter) Unwrap() http.ResponseWriter {
	return w.ResponseWriter
}
