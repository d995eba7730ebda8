configuration:
  engine:
    name: Methode
    description: >-
      "fused" is het nauwkeurigst en kent leden bij naam. "two_step" is lichter en geeft geen namen.
      Bij het wisselen gaat geen lid verloren.
  caution:
    name: Voorzichtigheid
    description: >-
      Hoe zeker een klasse, een volwassene of een naam moet zijn. "strict" zegt vaker "onzeker" en
      houdt een kind minder vaak voor een volwassene.
  speaker_model:
    name: Sprekermodel
    description: >-
      Herkent leden veel beter op andere dagen en in gesprekken. Zet het uit om geheugen en
      rekentijd te besparen. Daarbij gaat geen lid verloren.
  learning:
    name: Bijleren
    description: >-
      Houdt de stem van elk lid bij: in andere kamers, bij verkoudheid en terwijl kinderen
      opgroeien. Het bewaart stemprofielen, geen geluid.
  log_level:
    name: Logniveau
    description: >-
      "info" logt één regel per resultaat, met kamer en lid. "warning" logt alleen problemen. Geen
      enkel niveau logt geluid.
network:
  10650/tcp: >-
    Alleen voor microfoons die "voice-presence send" op een ander apparaat draaien. Home Assistant
    heeft deze poort niet nodig.
