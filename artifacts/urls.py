from django.urls import path

from artifacts.tasks import views

urlpatterns = [
    path("api/tasks", views.TasksView.as_view(), name="tasks"),
    path("api/tasks/<str:task_id>/claim", views.ClaimView.as_view(), name="task-claim"),
    path("api/tasks/<str:task_id>/review", views.ReviewView.as_view(), name="task-review"),
    path("api/tasks/<str:task_id>/changes", views.ChangesView.as_view(), name="task-changes"),
    path("api/tasks/<str:task_id>/artifacts", views.ArtifactsView.as_view(), name="task-artifacts"),
]
