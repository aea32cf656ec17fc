// Package pipelinepage shows runs of pipelines.
package pipelinepage
