package mosquittotest

import "syscall"

// Signal sends one to the broker, such as SIGSTOP to freeze it.
func (s *Server) Signal(signal syscall.Signal) {
	s.t.Helper()
	if err := s.process.Process.Signal(signal); err != nil {
		s.t.Fatal(err)
	}
}
