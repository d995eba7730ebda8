.presence:
  fields: &presence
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
      required: true
      default: false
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
  target: &rooms
    entity:
      - domain: event
        device_class: voice_presence__speech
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
    include_background: &background
      required: true
      default: false
      selector:
        boolean:

adult_spoke: &spoke
  target: *rooms
  fields:
    include_background: *background

child_spoke: *spoke
man_spoke: *spoke
woman_spoke: *spoke

member_spoke:
  target:
    entity:
      - domain: person
      - domain: sensor
        device_class: voice_presence__room
  fields:
    room:
      selector:
        area:
          multiple: true
          device:
            integration: voice_presence
            model: Room
    include_background: *background

child_detected:
  target:
    entity:
      - domain: binary_sensor
        device_class: voice_presence__child_present
  fields: *presence

child_cleared:
  target:
    entity:
      - domain: binary_sensor
        device_class: voice_presence__child_present
  fields: *presence

adult_detected:
  target:
    entity:
      - domain: binary_sensor
        device_class: voice_presence__adult_present
  fields: *presence

adult_cleared:
  target:
    entity:
      - domain: binary_sensor
        device_class: voice_presence__adult_present
  fields: *presence

only_children_heard:
  target:
    entity:
      - domain: binary_sensor
        device_class: voice_presence__only_children_heard
  fields: *presence
