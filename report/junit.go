package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"time"
)

type junitSuite struct {
	XMLName    xml.Name        `xml:"testsuite"`
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Seconds    string          `xml:"time,attr"`
	Timestamp  string          `xml:"timestamp,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// junitCase has no system-out, in which CI servers would obey a screen's text that named an attachment.
type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Seconds string     `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (r *Report) writeJUnit(w io.Writer) error {
	suite := junitSuite{
		Name: r.Name, Seconds: seconds(r.Took), Timestamp: r.Began.Format("2006-01-02T15:04:05"),
		Properties: []junitProperty{{"phone", r.Phone}, {"idempotencyKey", r.Key}, {"replayed", fmt.Sprint(r.Replayed)}},
	}
	if r.Problem != nil {
		suite.add(step{Title: "request", Outcome: r.Outcome, Took: r.Took, Problem: r.Problem})
	}
	for _, s := range r.Steps {
		suite.add(s)
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func (suite *junitSuite) add(s step) {
	c := junitCase{Name: s.Title, Class: suite.Name, Seconds: seconds(s.Took)}
	switch {
	case s.Outcome == committed:
	case s.Problem == nil:
		c.Skipped = &junitNote{Message: string(s.Outcome)}
		suite.Skipped++
	case s.Outcome == failed || s.Outcome == partial:
		c.Failure = s.junitNote()
		suite.Failures++
	default:
		c.Error = s.junitNote()
		suite.Errors++
	}
	suite.Tests++
	suite.Cases = append(suite.Cases, c)
}

func (s step) junitNote() *junitNote {
	text := s.Problem.Message + "\n" + s.Problem.Next
	for _, candidate := range s.Problem.Candidates {
		text += "\n  " + candidate.String()
	}
	if s.Resolution != nil {
		text += fmt.Sprintf("\nLater resolved as %s, by %s.", s.Resolution.Outcome, s.Resolution.By)
	}
	if s.Receipt != "" {
		text += "\nReceipt: " + s.Receipt
	}
	return &junitNote{Type: string(s.Problem.Code), Message: s.Problem.Message, Text: text}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
