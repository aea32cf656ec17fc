// Package ops declares each operation of the JSON API once: its method, its path, what it takes and what it gives.
//
// An operation's type says where its input travels, and gives it two methods. The Hub joins it to a service with Bind,
// and a client asks for it with Call:
//
//	serve(a, ops.TaskComplete.Bind(tasks.Complete))
//	result, err := ops.TaskComplete.Call(ctx, hub, "T-12", task.FinishRequest{Message: message})
//
// So the compiler refuses a service method or a caller that does not fit, and OpenAPI derives from the same types.
// The declarations are constant data, and cost a command nothing at its start.
package ops
