# Nova as the command `nova`, in /app. docs/deployment.md says how to add an agent of your own.
FROM node:26-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm pack --pack-destination /tmp

FROM node:26-slim
RUN --mount=from=build,source=/tmp,target=/packed \
    npm install --global /packed/nova-agent-*.tgz \
    && npm cache clean --force \
    && install --directory --owner node --group node /app /research
USER node
WORKDIR /app
EXPOSE 8730
ENTRYPOINT ["nova"]
CMD ["serve", "--transport", "http", "--host", "0.0.0.0", "--root", "/research"]
