"""What the actions do: enrolment, files and requests about the household."""
