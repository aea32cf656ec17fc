package urls

import "net/url"

// Pipelines is the list of runs.
func (l Links) Pipelines() string {
	return l.root() + "/pipelines"
}

// PipelineRun is one run.
func (l Links) PipelineRun(id string) string {
	return l.Pipelines() + "/" + url.PathEscape(id)
}
