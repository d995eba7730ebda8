blueprint:
  name: Voice command for adults only
  description: >-
    Carries out a spoken command for an adult, and refuses everybody else, an unclear voice and
    typed text. Do not expose what it controls to Assist, or another wording will get past it.
    A voice is not a credential: a recording passes too.
  domain: automation
  homeassistant:
    min_version: 2026.10.0
  input:
    sentences:
      name: Sentences
      description: What to say, without punctuation. For example, turn on the games console.
      selector:
        text:
          multiple: true
    allowed_actions:
      name: What to do
      selector:
        action:
    enrolled_only:
      name: Enrolled adults only
      description: >-
        Obey only a member of the household whose name and sound agree. Turn this off to obey
        anybody who sounds like an adult, which some older children do.
      default: true
      selector:
        boolean:
    reply:
      name: Reply
      default: Done.
      selector:
        text:
    refusal:
      name: Refusal
      description: For a child, and for typed text.
      default: Sorry, an adult has to ask for that.
      selector:
        text:
    not_recognised_reply:
      name: Reply when the voice is not recognised
      default: Sorry, I did not recognise your voice. Please try again, in a whole sentence.
      selector:
        text:
    not_listening_reply:
      name: Reply when Listening is off
      default: Sorry, I cannot check who is speaking while Listening is off. Turn it on and try again.
      selector:
        text:
    addon_down_reply:
      name: Reply when the add-on is down
      default: Sorry, I cannot check who is speaking, because Voice Presence is not running. Please try again later.
      selector:
        text:
    failure_reply:
      name: Reply when it does not work
      default: Sorry, that did not work.
      selector:
        text:

mode: parallel

triggers:
  - trigger: voice_presence.sentence
    options:
      command: !input sentences
      reply: !input reply
      failure_reply: !input failure_reply

actions:
  - if:
      - condition: voice_presence.spoken_by
        options:
          speaker: adult
          enrolled_only: !input enrolled_only
    then:
      - sequence: !input allowed_actions
      - set_conversation_response: !input reply
    else:
      - action: voice_presence.get_speaker
        response_variable: speaker
      - choose:
          - conditions: "{{ speaker.unknown_reason == 'not_listening' }}"
            sequence:
              - set_conversation_response: !input not_listening_reply
          - conditions: "{{ speaker.unknown_reason == 'addon_down' }}"
            sequence:
              - set_conversation_response: !input addon_down_reply
          - conditions: >-
              {{ speaker.unknown_reason == 'no_spoken_command' or speaker.age_group == 'child' }}
            sequence:
              - set_conversation_response: !input refusal
        default:
          - set_conversation_response: !input not_recognised_reply
