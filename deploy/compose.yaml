name: astragal
services:
  astragal:
    build: ..
    env_file: ../.env
    environment:
      # Any other place would be lost with the container, whatever .env says.
      DATABASE_PATH: /data/astragal.sqlite3
    volumes:
      - data:/data
    # Docker doubles the pause between quick failures, up to a minute.
    restart: unless-stopped
    stop_grace_period: 30s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local
volumes:
  data:
