package server

func (s *server) pauseProfiling([]string) error {
	s.profile.Paused = true
	return nil
}

func (s *server) unpauseProfiling([]string) error {
	s.profile.Paused = false
	return nil
}

func (s *server) report([]string) error {
	text, err := s.profile.Report()
	if err == nil {
		s.println(text)
	}
	return err
}

func (s *server) clear([]string) error {
	s.context.Trim()
	s.profile.Clear()
	return nil
}
