// Package evaluatorpage shows the delivery gate, its journeys, their runs and the report.
package evaluatorpage
