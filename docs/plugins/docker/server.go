// This is an MCP server with three tools that only look: at containers, at images and at a container's log.
// It uses the standard library alone, so that `go run` needs no download.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"time"
)

const tools = `{"tools": [
	{"name": "containers", "description": "List containers, running or not", "inputSchema": {"type": "object"}},
	{"name": "images", "description": "List images", "inputSchema": {"type": "object"}},
	{"name": "logs", "description": "Give the last 100 lines of a container's log",
	 "inputSchema": {"type": "object", "properties": {"container": {"type": "string"}}, "required": ["container"]}}
]}`

type request struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Name      string
		Arguments struct{ Container string }
	}
}

type response struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  any             `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

type text struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type outcome struct {
	Content []text `json:"content"`
	IsError bool   `json:"isError"`
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var r request
		if in.Decode(&r) != nil {
			return
		}
		if r.ID == nil { // A notification gets no answer.
			continue
		}
		if err := out.Encode(answer(r)); err != nil {
			log.Fatal(err)
		}
	}
}

func answer(r request) response {
	reply := response{Version: "2.0", ID: r.ID}
	switch r.Method {
	case "initialize":
		reply.Result = json.RawMessage(`{"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "docker", "version": "1.0.0"}}`)
	case "ping":
		reply.Result = struct{}{}
	case "tools/list":
		reply.Result = json.RawMessage(tools)
	case "tools/call":
		reply.Result = call(r.Params.Name, r.Params.Arguments.Container)
	default:
		reply.Error = json.RawMessage(`{"code": -32601, "message": "no such method"}`)
	}
	return reply
}

func call(tool, container string) outcome {
	args, exists := map[string][]string{
		"containers": {"ps", "--all", "--format", "{{.Names}}\t{{.Image}}\t{{.Status}}\t{{.Ports}}"},
		"images":     {"images", "--format", "{{.Repository}}:{{.Tag}}\t{{.Size}}"},
		"logs":       {"logs", "--tail", "100", "--", container},
	}[tool]
	if !exists {
		return outcome{[]text{{"text", "there is no tool " + tool}}, true}
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	output, err := exec.CommandContext(ctx, "docker", args...).CombinedOutput()
	if err != nil {
		return outcome{[]text{{"text", string(output) + err.Error()}}, true}
	}
	return outcome{[]text{{"text", string(output)}}, false}
}
