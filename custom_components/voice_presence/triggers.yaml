.presence: &presence
  target:
    entity:
      - integration: voice_presence
        domain: binary_sensor
  fields:
    behavior:
      required: true
      default: each
      selector:
        automation_behavior:
          mode: trigger
    for:
      required: true
      default: "00:00:00"
      selector:
        duration:
    include_current:
      selector:
        boolean:

sentence:
  fields:
    command:
      required: true
      selector:
        text:
          multiple: true
    reply: &reply
      required: true
      selector:
        text:
    failure_reply: *reply

speech_heard:
  target:
    entity:
      - integration: voice_presence
        domain: event
  fields:
    speaker:
      selector:
        select:
          translation_key: speaker
          multiple: true
          options: [adult, child, male, female, uncertain]
    member:
      selector:
        device:
          multiple: true
          filter:
            integration: voice_presence
            model: Member
    person:
      selector:
        entity:
          multiple: true
          filter:
            domain: person
    include_background:
      required: true
      default: false
      selector:
        boolean:

child_detected: *presence
child_cleared: *presence
adult_detected: *presence
adult_cleared: *presence
only_children_heard: *presence
