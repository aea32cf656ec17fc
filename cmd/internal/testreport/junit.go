package testreport

import (
	"encoding/xml"
	"io"
)

// junitCase is a testcase element. Each child is there or not.
type junitCase struct {
	Class   string    `xml:"classname,attr"`
	Name    string    `xml:"name,attr"`
	Failure *struct{} `xml:"failure"`
	Error   *struct{} `xml:"error"`
	Skipped *struct{} `xml:"skipped"`
}

// ReadJUnit takes in JUnit XML: one document, or several in a row. It stops at what it cannot read, and other XML adds nothing.
func (r *Reader) ReadJUnit(documents io.Reader) {
	var found tally
	decoder := xml.NewDecoder(documents)
	for {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		switch element, _ := token.(xml.StartElement); element.Name.Local {
		case "testsuite":
			found.count(Unseen, 0)
		case "testcase":
			var c junitCase
			if decoder.DecodeElement(&c, &element) == nil {
				c.addTo(&found)
			}
		}
	}
	r.junit.IsWhole = r.junit.IsWhole || !r.junit.HasRunner
	r.junit.merge(found.report())
}

func (c junitCase) addTo(found *tally) {
	outcome := Passed
	switch {
	case c.Class == "" && c.Error != nil:
		found.add(c.Name, "", Failed) // That is how pytest reports a module that it could not import.
		return
	case c.Failure != nil || c.Error != nil:
		outcome = Failed
	case c.Skipped != nil:
		outcome = Skipped
	}
	found.add(c.Class, c.Name, outcome)
	found.count(outcome, 1)
}
