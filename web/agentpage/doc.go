// Package agentpage shows sessions: their list and timeline, the panel of one, and its transcript.
package agentpage
