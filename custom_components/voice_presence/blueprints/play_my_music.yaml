blueprint:
  name: Play my music
  description: >-
    One sentence plays different music for each member of the household. Anybody else gets the music
    for a man, a woman or a child. Choose a player with each piece of music to browse its library.
  domain: automation
  homeassistant:
    min_version: 2026.10.0
  input:
    sentences:
      name: Sentences
      description: What to say, without punctuation.
      default: [play my music]
      selector:
        text:
          multiple: true
    favourites:
      name: Music by member
      default: []
      selector:
        object:
          multiple: true
          label_field: member
          fields:
            member:
              label: Member
              required: true
              selector:
                device:
                  filter:
                    integration: voice_presence
                    model: Member
            music:
              label: Music
              required: true
              selector:
                media:
    male_music:
      name: Music for a man
      default: {}
      selector:
        media:
    female_music:
      name: Music for a woman
      default: {}
      selector:
        media:
    child_music:
      name: Music for a child
      default: {}
      selector:
        media:
    other_music:
      name: Music for anybody else
      default: {}
      selector:
        media:
    player:
      name: Play on
      description: With none chosen, music plays on the player that it was picked from.
      default: ""
      selector:
        entity:
          filter:
            domain: media_player
    reply:
      name: Reply
      default: Here is your music.
      selector:
        text:
    refusal:
      name: Reply when there is no music for the speaker
      default: Sorry, I do not know which music is yours.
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
      favourites: !input favourites

variables:
  favourites: !input favourites
  by_class:
    male: !input male_music
    female: !input female_music
    child: !input child_music
  other_music: !input other_music
  player: !input player

actions:
  - action: voice_presence.get_speaker
    response_variable: speaker
  - variables:
      music: >-
        {% set own = namespace(music=none) %}
        {% for favourite in favourites if speaker.member is not none
             and device_attr(favourite.member, 'name') == speaker.member %}
          {% set own.music = favourite.music %}
        {% endfor %}
        {{ [own.music, by_class.get(speaker.speaker_class), other_music]
           | select | selectattr('media_content_id') | first | default(none) }}
  - if: "{{ music is not none }}"
    then:
      - action: media_player.play_media
        target:
          entity_id: "{{ player or music.entity_id }}"
        data:
          media_content_id: "{{ music.media_content_id }}"
          media_content_type: "{{ music.media_content_type }}"
      - set_conversation_response: !input reply
    else:
      - set_conversation_response: !input refusal
